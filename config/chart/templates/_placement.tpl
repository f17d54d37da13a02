{{/* files/scheduler.yaml, for this release. */}}
{{- define "joulemap.schedulerConfig" -}}
{{- $config := .Files.Get "files/scheduler.yaml" | fromYaml -}}
{{- $host := .Values.extender.clusterIP | default (printf "joulemap-extender.%s.svc" .Release.Namespace) -}}
{{- $extender := first $config.extenders -}}
{{- $_ := set $extender "urlPrefix" (printf (ternary "http://[%s]:9748" "http://%s:9748" (contains ":" $host)) $host) -}}
{{- $_ = set $extender "weight" (.Values.extender.weight | default $extender.weight | int) -}}
{{- $_ = set $config.leaderElection "resourceNamespace" .Release.Namespace -}}
{{ toYaml $config }}
{{- end }}

{{/* Keeps the replicas of the component of this name apart. */}}
{{- define "joulemap.spread" -}}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "joulemap.labels" . | nindent 8 }}
{{- end }}
