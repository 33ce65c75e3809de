image:
  # Build the Dockerfile and push it to your own registry. Required.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullSecrets: []

# The provider, as your SDK's base_url. At least one is required.
upstream: ""
anthropicUpstream: ""

# The name of a Secret whose keys become environment variables: KEEPWORD_OPS_TOKEN, KEEPWORD_REDIS_PASSWORD,
# KEEPWORD_UPSTREAM_KEY, KEEPWORD_CLIENT_KEY and so on. Required, for the token of the operator API.
secret: ""

redis:
  # Without its password, which belongs in the Secret. Required for more than one replica or worker.
  url: ""
  # A Secret with certificates, mounted at /etc/keepword-redis for the URL's ssl_ options.
  tlsSecret: ""

# Set one of these. If the callers are one app, give it a name: its memory then outlives a change of API key.
tenant: ""
# If they are separate apps, whose session ids could collide, make each API key a tenant.
tenantPerKey: false

# The policy file. A change reloads in place, with no restart.
policy:
  version: 1
  mode: monitor

# Other flags of `keepword serve`, as in {KEEPWORD_JUDGE: local}.
env: {}

workers: 1
# For each worker.
threads: 2
# How long open requests may take to finish when a pod stops.
drainSeconds: 60

# For one worker. No CPU limit: a check is a short burst, and throttling it would delay the reply.
resources:
  requests: {cpu: "1", memory: 512Mi}
  limits: {memory: 1Gi}

# Used when autoscaling is off.
replicas: 2
autoscaling:
  enabled: true
  minReplicas: 2
  maxReplicas: 10
  cpuPercent: 60

disruptionBudget:
  enabled: true
  maxUnavailable: 1

networkPolicy:
  enabled: true
  # Who may send LLM traffic. Default: any pod in this namespace.
  clients:
    - podSelector: {}
  # Who may reach /metrics and the operator API.
  operators:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  # Egress rules. Empty leaves egress open. With any, DNS is added for you; allow the upstream and Redis.
  egress: []

# These need the Prometheus Operator.
monitoring:
  podMonitor: false
  # --set-file monitoring.rules=deploy/prometheus/alerts.yaml
  rules: ""
  # The labels by which your Prometheus selects both.
  labels: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
