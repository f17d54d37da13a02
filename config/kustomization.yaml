# The kustomize base. Name your image in an overlay:
#
#   resources: [PATH/TO/config]
#   images: [{name: joulemap, newName: REPOSITORY, newTag: TAG}]
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [install.yaml]
