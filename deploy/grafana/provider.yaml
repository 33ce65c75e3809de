apiVersion: 1
providers:
  - {name: keepword, type: file, options: {path: /etc/grafana/dashboards}}
