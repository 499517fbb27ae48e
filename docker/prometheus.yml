global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: syclcheck
    authorization:
      credentials_file: /run/secrets/prometheus-token
    static_configs:
      - targets: ["daemon:7925"]
