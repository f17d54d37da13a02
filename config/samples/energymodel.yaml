# energy.csv is simulated, not measured: hack/samples/energy.go records a model of a
# server that draws 90 + 200·CPU^0.8 + 20·disk + 10·network watts. Its levels say
# nothing about real nodes.
apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata:
  name: sample
spec:
  data:
    configMap: {name: joulemap-samples, key: energy.csv}
  training:
    nodeClass: cpu
  publish:
    interval: 5s
