{{- define "joulemap.cleanHook" -}}
name: joulemap-clean
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-weight: {{ . | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- if .Values.cleanOnUninstall }}
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: {{ .Release.Namespace }}
  {{- include "joulemap.cleanHook" 0 | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "joulemap.cleanHook" 0 | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "joulemap.cleanHook" 0 | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: joulemap-clean}
subjects:
  - {kind: ServiceAccount, name: joulemap-clean, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  namespace: {{ .Release.Namespace }}
  {{- include "joulemap.cleanHook" 1 | nindent 2 }}
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 240
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: joulemap-clean
      {{- include "joulemap.pod" (list $ .Values.manager) | nindent 6 }}
      containers:
        - name: clean
          args: [clean]
          {{- include "joulemap.container" (list $ .Values.manager) | nindent 10 }}
{{- end }}
