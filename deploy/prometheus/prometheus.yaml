# For compose.yaml. The name `keepword` leads to every replica.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: keepword
    dns_sd_configs:
      - {names: [keepword], type: A, port: 4101, refresh_interval: 15s}
