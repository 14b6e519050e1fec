{{/*
A namespace holds one site, and the site goes by its name. So objects inside it have fixed names, and
those outside begin with the namespace's. None has the label tenure/site, which marks what the server
itself made, and may delete.
*/}}
{{- define "tenure.labels" -}}
{app.kubernetes.io/name: tenure, app.kubernetes.io/instance: {{ quote .Release.Name }}}
{{- end }}

{{- define "tenure.account" -}}
system:serviceaccount:{{ .Release.Namespace }}:tenure
{{- end }}

{{- define "tenure.settings" -}}
{{- $own := dict "namespace" .Release.Namespace "image" .Values.image "pull_secrets" .Values.pullSecrets }}
{{- toYaml (merge $own .Values.settings) }}
{{- end }}

{{- define "tenure.unprivileged" -}}
{allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end }}
