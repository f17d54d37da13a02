{{- if .Values.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Release.Namespace }}
  labels:
    # The agent mounts the host's /proc and /sys.
    pod-security.kubernetes.io/enforce: privileged
{{- end }}
