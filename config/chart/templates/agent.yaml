{{- if .Values.agent.enabled }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: joulemap-agent
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "joulemap.labels" "agent" | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "joulemap.labels" "agent" | nindent 6 }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels:
        {{- include "joulemap.labels" "agent" | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "joulemap.pod" (list $ .Values.agent) | nindent 6 }}
      containers:
        - name: agent
          args:
            - agent
            - --host=$(POD_IP)
            - --procfs=/host/proc
            - --sysfs=/host/sys
            - --window={{ .Values.agent.window }}
          ports:
            - {name: metrics, containerPort: 9747}
          volumeMounts:
            - {name: proc, mountPath: /host/proc, readOnly: true}
            - {name: sys, mountPath: /host/sys, readOnly: true}
          {{- include "joulemap.probes" "metrics" | nindent 10 }}
          {{- include "joulemap.container" (list $ .Values.agent) | nindent 10 }}
      volumes:
        - {name: proc, hostPath: {path: /proc}}
        - {name: sys, hostPath: {path: /sys}}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: joulemap-agent
  namespace: {{ .Release.Namespace }}
spec:
  podSelector:
    matchLabels:
      {{- include "joulemap.labels" "agent" | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: metrics
      from:
        - podSelector:
            matchLabels: {joulemap.dev/component: manager}
        # Workers ask their node's agent for power.
        - podSelector:
            matchLabels: {joulemap.dev/component: worker}
          namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: {{ include "joulemap.trusted" . | splitList "," | toJson }}
        {{- with .Values.networkPolicy.scrapers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
{{- end }}
