# rack-a.csv is made up: 90 + 200·CPU^0.8 watts. Replace it with the output of `joulemap record`.
apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata:
  name: rack-a
spec:
  data:
    configMap: {name: rack-a}
  publish:
    selector: {matchLabels: {rack: a}}
