{{- $labels := include "backseat.labels" (list . "proxy") }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-proxy
  labels: {{- $labels | nindent 4 }}
data:
  haproxy.cfg: |
    {{- include "backseat.proxyConfig" . | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  type: {{ .Values.proxy.serviceType }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: grpc, port: {{ int .Values.port }}, targetPort: grpc}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}-proxy
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-proxy
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ int .Values.proxy.replicas }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations:
        # The proxy reads its configuration only when it starts.
        checksum/config: {{ include "backseat.proxyConfig" . | sha256sum | quote }}
    spec:
      {{- include "backseat.pod" . | nindent 6 }}
      containers:
        - name: proxy
          image: {{ .Values.proxy.image | quote }}
          command: [haproxy, -W, -db, -f, /etc/backseat/proxy/haproxy.cfg]
          workingDir: /etc/backseat/credentials
          ports:
            - {name: grpc, containerPort: {{ int .Values.port }}}
          # New connections come until every node has heard that it stops.
          lifecycle:
            preStop:
              exec: {command: [sleep, "10"]}
          # It needs a few seconds to find the desktops.
          readinessProbe:
            tcpSocket: {port: grpc}
            initialDelaySeconds: 10
          livenessProbe:
            tcpSocket: {port: grpc}
            initialDelaySeconds: 30
          resources: {{ toJson .Values.proxy.resources }}
          {{- include "backseat.container" . | nindent 10 }}
          volumeMounts:
            - {name: config, mountPath: /etc/backseat/proxy, readOnly: true}
            - {name: credentials, mountPath: /etc/backseat/credentials, readOnly: true}
      volumes:
        - {name: config, configMap: {name: {{ .Release.Name }}-proxy}}
        - name: credentials
          secret:
            secretName: {{ quote .Values.credentialsSecret }}
            defaultMode: 288
            items:
              - {key: ca.pem, path: ca.pem}
              # Under this name, the proxy finds the key beside it.
              - {key: server.pem, path: server.crt}
              - {key: server.key, path: server.key}
