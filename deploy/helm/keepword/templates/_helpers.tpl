{{- define "keepword.name" -}}
{{ ternary .Release.Name (printf "%s-keepword" .Release.Name) (contains "keepword" .Release.Name) | trunc 59 | trimSuffix "-" }}
{{- end }}

{{- define "keepword.selector" -}}
app.kubernetes.io/name: keepword
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "keepword.labels" -}}
{{ include "keepword.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "keepword.metadata" -}}
name: {{ include "keepword.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "keepword.labels" . | nindent 2 }}
{{- end }}

{{/* Every mistake in the values, in one message. */}}
{{- define "keepword.check" -}}
{{- $problems := list }}
{{- with .Values }}
{{- $pods := ternary .autoscaling.maxReplicas .replicas .autoscaling.enabled }}
{{- if not .image.repository }}{{ $problems = append $problems "set image.repository" }}{{ end }}
{{- if not (or .upstream .anthropicUpstream) }}{{ $problems = append $problems "set upstream or anthropicUpstream" }}{{ end }}
{{- if not .secret }}{{ $problems = append $problems "set secret to the name of a Secret that holds KEEPWORD_OPS_TOKEN" }}{{ end }}
{{- if and (gt (mul $pods .workers) 1) (not .redis.url) }}{{ $problems = append $problems "set redis.url: replicas and workers share memory only through Redis" }}{{ end }}
{{- if regexMatch ":[^/@]*@|password=" .redis.url }}{{ $problems = append $problems "move the password from redis.url to the Secret, as KEEPWORD_REDIS_PASSWORD or KEEPWORD_SENTINEL_PASSWORD" }}{{ end }}
{{- if eq (empty .tenant) (empty .tenantPerKey) }}{{ $problems = append $problems "set either tenant (the callers are one app) or tenantPerKey (they are several)" }}{{ end }}
{{- end }}
{{- if $problems }}{{ fail (join "; " $problems) }}{{ end }}
{{- end }}
