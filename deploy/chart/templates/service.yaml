apiVersion: v1
kind: Service
metadata:
  name: tenure
  namespace: {{ quote .Release.Namespace }}
  labels: {{ include "tenure.labels" . }}
spec:
  type: {{ .Values.service.type }}
  selector: {tenure/role: server}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
{{- with .Values.ingress }}
{{- if .host }}
{{- $hosts := list .host }}
{{- with regexReplaceAll "^https?://|:[0-9]+$" $.Values.appsDomain "" }}
{{- $hosts = append $hosts (printf "*.%s" .) }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tenure
  namespace: {{ quote $.Release.Namespace }}
  labels: {{ include "tenure.labels" $ }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .tlsSecret }}
  tls:
    - {secretName: {{ quote . }}, hosts: {{ toJson $hosts }}}
  {{- end }}
  rules:
    {{- range $hosts }}
    - host: {{ quote . }}
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: tenure, port: {name: http}}}}
    {{- end }}
{{- end }}
{{- end }}
