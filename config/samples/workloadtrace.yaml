# workload.csv is simulated, not measured: hack/samples/workload.go draws an hour of
# reads and writes a second for a disk that is quiet, scans or checkpoints.
apiVersion: joulemap.dev/v1alpha1
kind: WorkloadTrace
metadata:
  name: sample
spec:
  data:
    configMap: {name: joulemap-samples, key: workload.csv}
  queue:
    utilizations: [0.1, 0.3, 0.6]
    targetWait: 10ms
