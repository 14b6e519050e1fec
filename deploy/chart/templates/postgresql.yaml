{{- if .Values.postgresql.bundled }}
{{- $existing := lookup "v1" "Secret" .Release.Namespace "tenure-postgresql" }}
apiVersion: v1
kind: Secret
metadata:
  name: tenure-postgresql
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
  # The database's volume outlasts the release, and opens with this password alone.
  annotations: {helm.sh/resource-policy: keep}
data:
  url: {{ b64enc "postgresql://tenure@tenure-postgresql/tenure" }}
  password: {{ dig "data" "password" (randAlphaNum 32 | b64enc) $existing }}
---
apiVersion: v1
kind: Service
metadata:
  name: tenure-postgresql
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
spec:
  clusterIP: None
  selector: {tenure/role: database}
  ports:
    - {name: postgresql, port: 5432}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tenure-postgresql
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
spec:
  podSelector: {matchLabels: {tenure/role: database}}
  ingress:
    - from: [{podSelector: {matchLabels: {tenure/role: server}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tenure-postgresql
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
spec:
  serviceName: tenure-postgresql
  selector:
    matchLabels: {tenure/role: database}
  template:
    metadata:
      labels: {tenure/role: database, app.kubernetes.io/name: tenure}
    spec:
      automountServiceAccountToken: false
      {{- with .Values.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 999 # `postgres` in that image
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgresql
          image: {{ quote .Values.postgresql.image }}
          env:
            - {name: PGDATA, value: /var/lib/postgresql/data/tenure}
            - {name: POSTGRES_USER, value: tenure}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: tenure-postgresql, key: password}}
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1, --username=tenure]}
            periodSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext: {{ include "tenure.unprivileged" . }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: run, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: run, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: {{ quote .Values.postgresql.size }}}}
        {{- with .Values.postgresql.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
{{- end }}
