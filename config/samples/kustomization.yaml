# kubectl apply -k config/samples
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: joulemap-system
resources: [energymodel.yaml, workloadtrace.yaml, vmperformancemodel.yaml, edgeclusterjob.yaml]
configMapGenerator:
  - name: joulemap-samples
    options: {disableNameSuffixHash: true}
    files:
      - data/energy.csv
      - data/machines.csv
      - data/pumps.csv
      - data/workload.csv
