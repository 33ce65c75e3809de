# Keepword with Redis, Prometheus and Grafana. Every port is published on loopback only.
#
#   export KEEPWORD_UPSTREAM=https://api.openai.com/v1 KEEPWORD_OPS_TOKEN=$(openssl rand -hex 16)
#   docker compose -f deploy/compose.yaml up
name: keepword

x-locked-down: &locked-down
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  keepword:
    <<: *locked-down
    build: ..
    image: keepword:0.1.0
    environment:
      KEEPWORD_UPSTREAM: ${KEEPWORD_UPSTREAM:?set it to the base_url of your SDK}
      KEEPWORD_OPS_TOKEN: ${KEEPWORD_OPS_TOKEN:?set it to a secret for the console}
      KEEPWORD_MODE: ${KEEPWORD_MODE:-monitor}
      KEEPWORD_REDIS: redis://redis:6379
      # One app, one name: its memory then outlives a change of API key.
      KEEPWORD_TENANT: ${KEEPWORD_TENANT:-app}
    ports: ["127.0.0.1:4100:4100", "127.0.0.1:4101:4101"]
    networks: [default, store]
    read_only: true
    tmpfs: [/tmp]
    stop_grace_period: 90s
    depends_on: [redis]

  redis:
    <<: *locked-down
    image: redis:7.4-alpine
    user: redis
    command: [redis-server, --appendonly, "yes", --maxmemory, 512mb, --maxmemory-policy, volatile-ttl]
    networks: [store]
    read_only: true
    volumes: ["redis:/data"]

  prometheus:
    <<: *locked-down
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/keepword/prometheus.yaml, --storage.tsdb.path=/prometheus]
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/keepword:ro", "prometheus:/prometheus"]

  grafana:
    <<: *locked-down
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"  # to view; the metrics hold no text
      GF_SECURITY_ADMIN_PASSWORD: ${KEEPWORD_OPS_TOKEN}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/keepword.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/keepword.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/keepword.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/keepword.json:ro

networks:
  store: {internal: true}

volumes:
  redis:
  prometheus:
