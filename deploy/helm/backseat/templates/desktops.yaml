{{- $labels := include "backseat.labels" (list . "desktop") }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-fleet
  labels: {{- $labels | nindent 4 }}
data:
  names: |
    {{- range until (int .Values.desktops) }}
    {{ $.Release.Name }}-{{ . }}
    {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-desktops
  labels: {{- $labels | nindent 4 }}
spec:
  clusterIP: None
  # A desktop that has lost a service can still be stopped, and asked for stored answers.
  publishNotReadyAddresses: true
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: grpc, port: {{ int .Values.port }}}
    - {name: metrics, port: {{ int .Values.metricsPort }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  serviceName: {{ .Release.Name }}-desktops
  replicas: {{ int .Values.desktops }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: {{ int .Values.metricsPort | quote }}
    spec:
      {{- include "backseat.pod" . | nindent 6 }}
      terminationGracePeriodSeconds: {{ add .Values.desktop.stopGraceSeconds 15 }}
      nodeSelector: {{ toJson .Values.desktop.nodeSelector }}
      tolerations: {{ toJson .Values.desktop.tolerations }}
      containers:
        - name: desktop
          image: {{ .Values.image | quote }}
          args:
            - serve
            - --headless
            - --screen={{ .Values.desktop.screen }}
            - --listen=$(POD_IP):{{ int .Values.port }}
            - --metrics=$(POD_IP):{{ int .Values.metricsPort }}
            - --credentials=/etc/backseat/credentials
            - --fleet=/etc/backseat/fleet/names
            - --name=$(POD_NAME)
            - --log-format=json
            - --stop-grace={{ int .Values.desktop.stopGraceSeconds }}
            {{- range .Values.desktop.flags }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          ports:
            - {name: grpc, containerPort: {{ int .Values.port }}}
            - {name: metrics, containerPort: {{ int .Values.metricsPort }}}
          # Kubernetes' own gRPC probe has no TLS, so these ask on the unix socket.
          startupProbe:
            exec: {command: [backseat, health]}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            exec: {command: [backseat, health]}
            timeoutSeconds: 5
          # The server restarts its own services. A restart of the pod also ends its apps.
          livenessProbe:
            exec: {command: [backseat, health]}
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 6
          resources: {{ toJson .Values.desktop.resources }}
          {{- include "backseat.container" . | nindent 10 }}
          volumeMounts:
            - {name: home, mountPath: /home/backseat}
            - {name: credentials, mountPath: /etc/backseat/credentials, readOnly: true}
            - {name: fleet, mountPath: /etc/backseat/fleet, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - name: credentials
          secret: {secretName: {{ quote .Values.credentialsSecret }}, defaultMode: 288}
        - {name: fleet, configMap: {name: {{ .Release.Name }}-fleet}}
        - {name: tmp, emptyDir: {}}
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: {{ quote .Values.desktop.sharedMemory }}}}
  volumeClaimTemplates:
    - metadata: {name: home}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.desktop.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ quote .Values.desktop.storage }}}}
