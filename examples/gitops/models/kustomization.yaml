apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: joulemap-system
resources: [rack-a.yaml]
# A commit that changes the file retrains the model. The name needs no hash for that.
configMapGenerator:
  - name: rack-a
    files: [rack-a.csv]
    options: {disableNameSuffixHash: true}
