{{- if .Values.placement.affinityPolicy }}
{{ .Files.Get "files/affinity-policy.yaml" }}
{{- end }}
