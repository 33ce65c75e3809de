{{- include "keepword.check" . }}
{{- $linger := 5 }}
{{- $env := dict
  "KEEPWORD_UPSTREAM" .Values.upstream
  "KEEPWORD_ANTHROPIC_UPSTREAM" .Values.anthropicUpstream
  "KEEPWORD_REDIS" .Values.redis.url
  "KEEPWORD_TENANT" .Values.tenant
  "KEEPWORD_POLICY" "/etc/keepword/policy.yaml"
  "KEEPWORD_WORKERS" .Values.workers
  "KEEPWORD_THREADS" .Values.threads
  "KEEPWORD_LINGER_SECONDS" $linger
  "KEEPWORD_DRAIN_SECONDS" .Values.drainSeconds
}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "keepword.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "keepword.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "keepword.labels" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      # Linger, drain, and then time for the last checks and writes.
      terminationGracePeriodSeconds: {{ add $linger .Values.drainSeconds 25 }}
      automountServiceAccountToken: false
      # Our own Service would otherwise set KEEPWORD_PORT to a URL.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "keepword.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: keepword
          image: {{ printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          envFrom:
            - secretRef: {name: {{ .Values.secret | quote }}}
          env:
            {{- range $name, $value := mergeOverwrite $env .Values.env }}
            {{- if toString $value }}
            - {name: {{ $name }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}}
            {{- end }}
            {{- end }}
          ports:
            - {name: http, containerPort: 4100}
            - {name: ops, containerPort: 4101}
          startupProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            timeoutSeconds: 3
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policy, mountPath: /etc/keepword, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.redis.tlsSecret }}
            - {name: redis-tls, mountPath: /etc/keepword-redis, readOnly: true}
            {{- end }}
      volumes:
        - name: policy
          configMap: {name: {{ include "keepword.name" . }}}
        - name: tmp  # where several workers keep their metrics
          emptyDir: {medium: Memory, sizeLimit: 32Mi}
        {{- with .Values.redis.tlsSecret }}
        - name: redis-tls
          secret: {secretName: {{ quote . }}}
        {{- end }}
