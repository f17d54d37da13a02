# One local volume and one claim for each board. Put your nodes' names in place of
# jetson-1 and jetson-2. The files must be readable by user 65532.
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: readings-jetson-1
spec:
  storageClassName: ""
  accessModes: [ReadWriteOnce]
  capacity: {storage: 8Gi}
  persistentVolumeReclaimPolicy: Retain
  local: {path: /var/lib/readings}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - {key: kubernetes.io/hostname, operator: In, values: [jetson-1]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: readings-jetson-1
spec:
  storageClassName: ""
  volumeName: readings-jetson-1
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: readings-jetson-2
spec:
  storageClassName: ""
  accessModes: [ReadWriteOnce]
  capacity: {storage: 8Gi}
  persistentVolumeReclaimPolicy: Retain
  local: {path: /var/lib/readings}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - {key: kubernetes.io/hostname, operator: In, values: [jetson-2]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: readings-jetson-2
spec:
  storageClassName: ""
  volumeName: readings-jetson-2
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
