# Clusters the files that each Jetson holds in /var/lib/readings, and merges the
# centroids. Apply it with volumes.yaml, in a trusted namespace.
apiVersion: joulemap.dev/v1alpha1
kind: EdgeClusterJob
metadata:
  name: fleet
spec:
  perNode: true
  data:
    pvc: {claimName: readings-$(NODE), path: "*.csv"}
  training:
    nodeClass: jetson
