{{- $user := 65532 }}
{{- $database := ternary "tenure-postgresql" .Values.postgresql.existingSecret .Values.postgresql.bundled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tenure
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
spec:
  {{- if .Values.standby }}
  replicas: 2
  # Only the leader is ever Ready, so a rollout must not wait for either server.
  strategy: {rollingUpdate: {maxUnavailable: 2, maxSurge: 0}}
  progressDeadlineSeconds: 2147483647
  {{- else }}
  replicas: 1
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {tenure/role: server}
  template:
    metadata:
      labels: {tenure/role: server, app.kubernetes.io/name: tenure}
      annotations:
        # New settings restart the server.
        checksum/settings: {{ include "tenure.settings" . | sha256sum | quote }}
    spec:
      serviceAccountName: tenure
      # These would be variables named TENURE_*, as the program's own are.
      enableServiceLinks: false
      {{- with .Values.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      {{- if .Values.standby }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: {tenure/role: server}}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ $user }}
        runAsGroup: {{ $user }}
        seccompProfile: {type: RuntimeDefault}
        {{- if eq .Values.data.ownership "fsGroup" }}
        fsGroup: {{ $user }}
        # Otherwise each start would open the data folder's private files to the group.
        fsGroupChangePolicy: OnRootMismatch
        {{- end }}
      {{- if eq .Values.data.ownership "initContainer" }}
      initContainers:
        - name: data-folder
          image: {{ quote .Values.image }}
          command: [bash, -ec, "mkdir -p -m 700 /data/tenure; chown {{ $user }}:{{ $user }} /data/tenure"]
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [CHOWN, DAC_OVERRIDE]}
          volumeMounts:
            - {name: data, mountPath: /data}
      {{- end }}
      containers:
        - name: server
          image: {{ quote .Values.image }}
          args:
            - serve
            - --data=/data/tenure
            - --listen=0.0.0.0:8080
            - --kubernetes=/etc/tenure/kubernetes.yaml
            {{- if $database }}
            - --database=$(DATABASE_URL)
            {{- end }}
            {{- with .Values.appsDomain }}
            - {{ printf "--apps-domain=%s" . | quote }}
            {{- end }}
            {{- if .Values.signInSecret }}
            - --sign-in=/etc/tenure-sign-in/sign-in.yaml
            {{- end }}
            {{- with .Values.programs }}
            - {{ printf "--workspace-programs=%s" . | quote }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            {{- with $database }}
            - name: DATABASE_URL
              valueFrom: {secretKeyRef: {name: {{ quote . }}, key: url}}
            - name: PGPASSWORD
              valueFrom: {secretKeyRef: {name: {{ quote . }}, key: password, optional: true}}
            {{- end }}
            {{- range .Values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          # A standby answers 503, which must keep requests from it, and must not restart it.
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, timeoutSeconds: 5}
          livenessProbe: {tcpSocket: {port: http}, periodSeconds: 10, failureThreshold: 30}
          resources: {{ toJson .Values.resources }}
          securityContext: {{ include "tenure.unprivileged" . }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: settings, mountPath: /etc/tenure, readOnly: true}
            {{- if .Values.signInSecret }}
            - {name: sign-in, mountPath: /etc/tenure-sign-in, readOnly: true}
            {{- end }}
            {{- if eq .Values.accounts "files" }}
            - {name: passwd, mountPath: /etc/passwd, readOnly: true}
            - {name: group, mountPath: /etc/group, readOnly: true}
            {{- else if eq .Values.accounts "sssd" }}
            - {name: sssd, mountPath: /var/lib/sss/pipes, readOnly: true}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: {{ default "tenure-data" .Values.data.existingClaim | quote }}}
        - {name: tmp, emptyDir: {}}
        - {name: settings, configMap: {name: tenure}}
        {{- with .Values.signInSecret }}
        - {name: sign-in, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- if eq .Values.accounts "files" }}
        - {name: passwd, hostPath: {path: /etc/passwd, type: File}}
        - {name: group, hostPath: {path: /etc/group, type: File}}
        {{- else if eq .Values.accounts "sssd" }}
        - {name: sssd, hostPath: {path: /var/lib/sss/pipes, type: Directory}}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tenure
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
data:
  kubernetes.yaml: |
    {{- include "tenure.settings" . | nindent 4 }}
{{- if not .Values.data.existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tenure-data
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [{{ .Values.data.accessMode }}]
  resources: {requests: {storage: {{ quote .Values.data.size }}}}
  {{- with .Values.data.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
{{- end }}
