# Learns the throughput of virtual machines, and predicts it for two that were never measured.
# machines.csv is simulated: hack/samples/vmperf.go writes it from a formula with 2% noise.
apiVersion: joulemap.dev/v1alpha1
kind: VMPerformanceModel
metadata:
  name: sample
spec:
  data:
    configMap: {name: joulemap-samples, key: machines.csv}
  target: ops_s
  better: Higher
  ignore: [instance_type]
  validation: {groupBy: family}
  predict:
    - name: larger
      like: {instance_type: c1.8}
      features: {vcpus: 24, cpu_cores: 12, memory_gib: 48}
    - name: new-processor
      features: {cpu_model: Elm, cpu_ghz: 3.1, vcpus: 8, cpu_cores: 8, neighbours: 0}
