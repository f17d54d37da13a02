apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: joulemap, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster}
  sources:
    - {repoURL: "https://example.org/platform/clusters.git", path: joulemap}
    - {repoURL: "https://example.org/platform/clusters.git", path: models}
  syncPolicy:
    automated: {prune: true}
    # A data file may be too large for the annotation of a client-side apply.
    syncOptions: [ServerSideApply=true]
