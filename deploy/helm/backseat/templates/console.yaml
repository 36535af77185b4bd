{{- if .Values.console.url }}
{{- $labels := include "backseat.labels" (list . "console") }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-console
  labels: {{- $labels | nindent 4 }}
spec:
  type: {{ .Values.console.serviceType }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: https, port: {{ int .Values.console.port }}, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-console
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "backseat.pod" . | nindent 6 }}
      containers:
        - name: console
          image: {{ .Values.image | quote }}
          args:
            - console
            - --listen=:{{ int .Values.console.port }}
            - {{ printf "--url=%s" .Values.console.url | quote }}
            - --certificate=/etc/backseat/console/tls.crt
            - --key=/etc/backseat/console/tls.key
            - --secret-file=/etc/backseat/console/link-secret
            - --settings=/etc/backseat/console/settings.json
          ports:
            - {name: https, containerPort: {{ int .Values.console.port }}}
          readinessProbe:
            tcpSocket: {port: https}
          resources: {{ toJson .Values.console.resources }}
          {{- include "backseat.container" . | nindent 10 }}
          volumeMounts:
            - {name: console, mountPath: /etc/backseat/console, readOnly: true}
      volumes:
        - name: console
          secret: {secretName: {{ quote .Values.console.secret }}, defaultMode: 288}
{{- end }}
