{{- define "joulemap.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Takes the component's name. */}}
{{- define "joulemap.labels" -}}
app.kubernetes.io/name: joulemap
joulemap.dev/component: {{ . }}
{{- end }}

{{- define "joulemap.trusted" -}}
{{ prepend .Values.trustedNamespaces .Release.Namespace | uniq | join "," }}
{{- end }}

{{/* The pod fields that all components share. Takes (list $ COMPONENT_VALUES). */}}
{{- define "joulemap.pod" -}}
{{- $values := index . 1 -}}
enableServiceLinks: false
nodeSelector:
  {{- merge (dict "kubernetes.io/os" "linux") $values.nodeSelector | toYaml | nindent 2 }}
{{- with $values.tolerations }}
tolerations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $values.priorityClassName }}
priorityClassName: {{ . }}
{{- end }}
{{- with (index . 0).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . }}
  {{- end }}
{{- end }}
{{- $user := ternary (int $values.runAsUser) 65532 (hasKey $values "runAsUser") }}
securityContext:
  runAsNonRoot: {{ ne $user 0 }}
  runAsUser: {{ $user }}
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* The container fields that all components share. Takes the same list. */}}
{{- define "joulemap.container" -}}
{{- $root := index . 0 -}}
image: {{ include "joulemap.image" $root | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
env:
  - name: POD_NAME
    valueFrom:
      fieldRef: {fieldPath: metadata.name}
  - name: POD_IP
    valueFrom:
      fieldRef: {fieldPath: status.podIP}
resources:
  {{- toYaml (index . 1).resources | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Probes on the port of this name. A starting pod is asked each second. */}}
{{- define "joulemap.probes" -}}
startupProbe:
  httpGet: {path: /readyz, port: {{ . }}}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 300
readinessProbe:
  httpGet: {path: /readyz, port: {{ . }}}
  timeoutSeconds: 5
livenessProbe:
  httpGet: {path: /healthz, port: {{ . }}}
  timeoutSeconds: 5
{{- end }}
