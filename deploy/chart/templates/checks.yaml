{{- $postgresql := .Values.postgresql }}
{{- if not .Values.image }}
  {{- fail "set image to Tenure's image, built from deploy/image/Containerfile" }}
{{- end }}
{{- if and $postgresql.bundled $postgresql.existingSecret }}
  {{- fail "set either postgresql.bundled or postgresql.existingSecret, not both" }}
{{- end }}
{{- if and .Values.standby (not (or $postgresql.bundled $postgresql.existingSecret)) }}
  {{- fail "standby needs PostgreSQL: set postgresql.bundled or postgresql.existingSecret" }}
{{- end }}
{{- if and .Values.standby (ne .Values.data.accessMode "ReadWriteMany") }}
  {{- fail "standby needs a data volume that both servers can mount: set data.accessMode to ReadWriteMany" }}
{{- end }}
{{- range $key, $value := dict "namespace" "the release's namespace" "image" "image" "pull_secrets" "pullSecrets" }}
  {{- if hasKey $.Values.settings $key }}
    {{- fail (printf "settings.%s comes from %s: leave it out" $key $value) }}
  {{- end }}
{{- end }}
