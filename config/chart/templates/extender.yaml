{{- $ways := .Values.placement }}
{{- if or $ways.secondScheduler $ways.clusterScheduler }}
{{- $ceiling := float64 .Values.extender.ceiling }}
{{- if or (le $ceiling 0.0) (gt $ceiling 1.0) }}
{{- fail "extender.ceiling must be a fraction above 0 and at most 1, such as 0.8" }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: joulemap-extender
  namespace: {{ .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-extender
rules:
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: joulemap-extender
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: joulemap-extender}
subjects:
  - {kind: ServiceAccount, name: joulemap-extender, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: joulemap-extender
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "joulemap.labels" "extender" | nindent 4 }}
spec:
  replicas: {{ .Values.extender.replicas }}
  selector:
    matchLabels:
      {{- include "joulemap.labels" "extender" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "joulemap.labels" "extender" | nindent 8 }}
    spec:
      serviceAccountName: joulemap-extender
      {{- include "joulemap.pod" (list $ .Values.extender) | nindent 6 }}
      {{- include "joulemap.spread" "extender" | nindent 6 }}
      containers:
        - name: extender
          args:
            - extender
            - --host=$(POD_IP)
            - --ceiling={{ $ceiling }}
          ports:
            - {name: http, containerPort: 9748}
          {{- include "joulemap.probes" "http" | nindent 10 }}
          {{- include "joulemap.container" (list $ .Values.extender) | nindent 10 }}
---
apiVersion: v1
kind: Service
metadata:
  name: joulemap-extender
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "joulemap.labels" "extender" | nindent 4 }}
spec:
  {{- with .Values.extender.clusterIP }}
  clusterIP: {{ quote . }}
  {{- end }}
  # A replica counts the recommendations that it made itself, so a scheduler stays with one.
  sessionAffinity: ClientIP
  selector:
    {{- include "joulemap.labels" "extender" | nindent 4 }}
  ports:
    - {name: http, port: 9748, targetPort: http}
{{- if $ways.clusterScheduler }}
{{- $_ := required "placement.clusterScheduler needs extender.clusterIP: a scheduler on the host network cannot resolve a Service's name" .Values.extender.clusterIP }}
---
# Nothing reads this: it is for the administrator to add to the scheduler's configuration.
apiVersion: v1
kind: ConfigMap
metadata:
  name: joulemap-extender
  namespace: {{ .Release.Namespace }}
data:
  config.yaml: |
    {{- pick (include "joulemap.schedulerConfig" . | fromYaml) "apiVersion" "kind" "extenders" | toYaml | nindent 4 }}
{{- end }}
{{- if .Values.networkPolicy.enabled }}
{{- if and $ways.clusterScheduler (not .Values.extender.schedulerCIDRs) }}
{{- fail "placement.clusterScheduler needs extender.schedulerCIDRs, the addresses that the scheduler calls from, or the NetworkPolicy would shut it out" }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: joulemap-extender
  namespace: {{ .Release.Namespace }}
spec:
  podSelector:
    matchLabels:
      {{- include "joulemap.labels" "extender" | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: http
      from:
        - podSelector:
            matchLabels: {joulemap.dev/component: scheduler}
        # No pod selector matches a scheduler on the host network.
        {{- range .Values.extender.schedulerCIDRs }}
        - ipBlock: {cidr: {{ quote . }}}
        {{- end }}
        {{- with .Values.networkPolicy.scrapers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
{{- end }}
