apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: joulemap, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./joulemap
  interval: 1h
  prune: true
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: joulemap-models, namespace: flux-system}
spec:
  dependsOn: [{name: joulemap}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./models
  interval: 10m
  prune: true
  # Ready once every model is trained.
  wait: true
  timeout: 15m
