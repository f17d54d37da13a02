{{- if .Values.placement.secondScheduler }}
{{- $image := required "placement.secondScheduler needs scheduler.image: a kube-scheduler image of the cluster's version" .Values.scheduler.image }}
{{- $config := include "joulemap.schedulerConfig" . }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" "joulemap-scheduler" "namespace" .Release.Namespace) | toJson }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: joulemap-scheduler
  namespace: {{ .Release.Namespace }}
{{- range $name, $role := dict "joulemap-scheduler" "system:kube-scheduler" "joulemap-volume-scheduler" "system:volume-scheduler" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $role }}}
subjects: {{ $subjects }}
{{- end }}
---
# To check who asks for its /metrics.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: joulemap-scheduler
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects: {{ $subjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: joulemap-scheduler-lease
  namespace: {{ .Release.Namespace }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [joulemap-scheduler], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: joulemap-scheduler-lease
  namespace: {{ .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: joulemap-scheduler-lease}
subjects: {{ $subjects }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: joulemap-scheduler
  namespace: {{ .Release.Namespace }}
data:
  config.yaml: |
    {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: joulemap-scheduler
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "joulemap.labels" "scheduler" | nindent 4 }}
spec:
  replicas: {{ .Values.scheduler.replicas }}
  selector:
    matchLabels:
      {{- include "joulemap.labels" "scheduler" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "joulemap.labels" "scheduler" | nindent 8 }}
      annotations:
        # The scheduler reads its configuration once.
        checksum/config: {{ sha256sum $config }}
    spec:
      serviceAccountName: joulemap-scheduler
      {{- include "joulemap.pod" (list $ .Values.scheduler) | nindent 6 }}
      {{- include "joulemap.spread" "scheduler" | nindent 6 }}
      containers:
        - name: scheduler
          command:
            - kube-scheduler
            - --config=/etc/joulemap/config.yaml
            - --bind-address=$(POD_IP)
          ports:
            - {name: https, containerPort: 10259}
          volumeMounts:
            - {name: config, mountPath: /etc/joulemap, readOnly: true}
          {{- $container := include "joulemap.container" (list $ .Values.scheduler) | fromYaml }}
          {{- range $name, $probe := include "joulemap.probes" "https" | fromYaml }}
          {{- /* Before 1.31 the scheduler has no /readyz. */}}
          {{- $_ := set $container $name (mergeOverwrite $probe (dict "httpGet" (dict "scheme" "HTTPS" "path" "/healthz"))) }}
          {{- end }}
          {{- set $container "image" $image | toYaml | nindent 10 }}
      volumes:
        - {name: config, configMap: {name: joulemap-scheduler}}
{{- end }}
