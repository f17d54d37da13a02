{{- define "joulemap.monitoringMeta" -}}
name: joulemap
namespace: {{ .Release.Namespace }}
labels:
  {{- merge (dict "app.kubernetes.io/name" "joulemap") .Values.monitoring.labels | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "joulemap.monitoringMeta" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "joulemap.labels" "manager" | nindent 6 }}
  endpoints:
    - port: metrics
      scheme: https
      # The node and namespace labels describe the subject, not the manager's pod.
      honorLabels: true
      # Prometheus' account needs the ClusterRole joulemap-metrics-reader.
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      # The manager signs its own certificate.
      tlsConfig: {insecureSkipVerify: true}
{{- end }}
{{- if .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "joulemap.monitoringMeta" . | nindent 2 }}
spec:
  {{- .Files.Get "files/rules.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: joulemap-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {grafana_dashboard: "1"}
data:
  joulemap.json: {{ .Files.Get "files/dashboard.json" | fromJson | toJson | quote }}
{{- end }}
