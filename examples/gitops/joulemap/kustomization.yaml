# The operator. In your own repository, point at a copy or a Git URL of the base.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../../config]
images:
  - {name: joulemap, newName: example.org/platform/joulemap, newTag: 0.1.0}
