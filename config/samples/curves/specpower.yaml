# Wall power of three servers at 0 to 100% load, from their SPECpower_ssj2008 results. The
# results are the Standard Performance Evaluation Corporation's and their submitters'. The
# figures are as others quote them: check each against its result before you rely on it.
#
# Label nodes with the machine that they are, or that they are a VM on.
---
# Result power_ssj2008-20221207-01215: two Xeon Platinum 8480+. Idle, half and full load.
apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata: {name: xeon-8480, namespace: joulemap-system}
spec:
  data:
    curve: {watts: [147, 357, 835], cpus: 224}
  publish:
    selector: {matchLabels: {joulemap.dev/hardware-type: xeon-8480}}
---
# Result power_ssj2008-20170315-00746: Fujitsu PRIMERGY TX1330 M3, one Xeon E3-1230 v6.
apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata: {name: primergy-tx1330-m3, namespace: joulemap-system}
spec:
  data:
    curve: {watts: [12.4, 16.7, 19.4, 21.4, 23.4, 26.1, 29.7, 34.8, 41, 47.1, 51.2], cpus: 8}
  publish:
    selector: {matchLabels: {joulemap.dev/hardware-type: primergy-tx1330-m3}}
---
# Result power_ssj2008-20121015-00557: Supermicro 1022G-NTF, two Opteron 6380.
apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata: {name: supermicro-1022g, namespace: joulemap-system}
spec:
  data:
    curve: {watts: [77.9, 115, 137, 158, 181, 205, 230, 256, 275, 293, 308], cpus: 32}
  publish:
    selector: {matchLabels: {joulemap.dev/hardware-type: supermicro-1022g}}
