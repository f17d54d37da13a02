{{- define "joulemap.bindManager" -}}
subjects:
  - {kind: ServiceAccount, name: joulemap-manager, namespace: {{ .Release.Namespace | quote }}}
{{- end -}}
{{- $kinds := list "energymodels" "workloadtraces" "vmperformancemodels" "edgeclusterjobs" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: joulemap-manager
  namespace: {{ .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-manager
rules:
  - apiGroups: [joulemap.dev]
    resources: {{ toJson $kinds }}
    verbs: [get, list, watch]
  - apiGroups: [joulemap.dev]
    resources:
      {{- range $kinds }}
      - {{ . }}/status
      {{- end }}
    verbs: [patch]
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, delete]}
  - {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create, delete]}
  # Each resource's workers get an account of their own, bound to joulemap-worker.
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}
  # Why a pod was refused shows only in events.
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
  # To check who asks for /metrics.
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: joulemap-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: joulemap-manager}
{{ include "joulemap.bindManager" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: joulemap-leader-election
  namespace: {{ .Release.Namespace }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [joulemap], verbs: [get, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: joulemap-leader-election
  namespace: {{ .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: joulemap-leader-election}
{{ include "joulemap.bindManager" . }}
---
# Only ever bound within a namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-credentials
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
{{- range include "joulemap.trusted" . | splitList "," | concat .Values.credentialNamespaces | uniq }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: joulemap-credentials
  namespace: {{ . | quote }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: joulemap-credentials}
{{ include "joulemap.bindManager" $ }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-worker
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
---
# Bind this to whatever scrapes the manager.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-metrics-reader
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [joulemap.dev]
    resources: {{ toJson $kinds }}
    verbs: [get, list, watch]
---
# Not aggregated to edit: in a trusted namespace, these rights reach every Node.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-edit
rules:
  - apiGroups: [joulemap.dev]
    resources: {{ toJson $kinds }}
    verbs: [get, list, watch, create, update, patch, delete]
