# pumps.csv is simulated, not measured: hack/samples/edge.go draws a pump's sensor
# readings from four states (idle, normal, overloaded, cavitating) and adds noise.
# The job is not told how many there are.
apiVersion: joulemap.dev/v1alpha1
kind: EdgeClusterJob
metadata:
  name: sample
spec:
  data:
    configMap: {name: joulemap-samples, key: pumps.csv}
  training:
    nodeClass: jetson
