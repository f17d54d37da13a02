apiVersion: apps/v1
kind: Deployment
metadata:
  name: joulemap-manager
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "joulemap.labels" "manager" | nindent 4 }}
spec:
  replicas: {{ .Values.manager.replicas }}
  selector:
    matchLabels:
      {{- include "joulemap.labels" "manager" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "joulemap.labels" "manager" | nindent 8 }}
    spec:
      serviceAccountName: joulemap-manager
      {{- include "joulemap.pod" (list $ .Values.manager) | nindent 6 }}
      containers:
        - name: manager
          args:
            - manager
            - --host=$(POD_IP)
            - --pod=$(POD_NAME)
            - --max-jobs={{ .Values.manager.maxJobs }}
            - --namespace={{ .Release.Namespace }}
            - --trusted-namespaces={{ include "joulemap.trusted" . }}
            {{- with .Values.image.cudaTag }}
            - --worker-cuda-image={{ $.Values.image.repository }}:{{ . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8443}
            - {name: probes, containerPort: 8081}
          {{- include "joulemap.probes" "probes" | nindent 10 }}
          {{- include "joulemap.container" (list $ .Values.manager) | nindent 10 }}
---
apiVersion: v1
kind: Service
metadata:
  name: joulemap-metrics
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "joulemap.labels" "manager" | nindent 4 }}
spec:
  selector:
    {{- include "joulemap.labels" "manager" | nindent 4 }}
  ports:
    - {name: metrics, port: 8443, targetPort: metrics}
