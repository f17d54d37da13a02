{{- if .Values.nodePolicy }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: joulemap-node-keys
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes]}
  matchConditions:
    - name: manager
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:joulemap-manager"
  variables:
    - name: maps
      expression: >-
        [[object.metadata.?labels.orValue({}), oldObject.metadata.?labels.orValue({})],
         [object.metadata.?annotations.orValue({}), oldObject.metadata.?annotations.orValue({})]]
  validations:
    - expression: >-
        variables.maps.all(pair,
          pair[0].all(key, key.startsWith('joulemap.dev/') || key in pair[1] && pair[1][key] == pair[0][key]) &&
          pair[1].all(key, key.startsWith('joulemap.dev/') || key in pair[0]))
      message: Joulemap may change only joulemap.dev/ labels and annotations
    - expression: >-
        object.spec == oldObject.spec &&
        object.metadata.?finalizers.orValue([]) == oldObject.metadata.?finalizers.orValue([]) &&
        object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])
      message: Joulemap may change only joulemap.dev/ labels and annotations
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: joulemap-node-keys
spec:
  policyName: joulemap-node-keys
  validationActions: [Deny]
{{- end }}
