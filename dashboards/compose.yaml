# Prometheus, Alertmanager and Grafana for a demo that runs on this machine at 127.0.0.1:8464.
# They share the host's network, so that they reach the demo and listen on loopback alone.
name: dynpool

services:
  prometheus:
    image: prom/prometheus:v2.42.0
    network_mode: host
    command:
      - --config.file=/etc/dynpool/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    volumes:
      - ./prometheus:/etc/dynpool:ro

  alertmanager:
    image: prom/alertmanager:v0.25.0
    network_mode: host
    command:
      - --config.file=/etc/dynpool/alertmanager.yml
      - --storage.path=/alertmanager
      - --web.listen-address=127.0.0.1:9093
      - --cluster.listen-address=
    volumes:
      - ./prometheus:/etc/dynpool:ro

  grafana:
    image: grafana/grafana:12.2.0
    network_mode: host
    environment:
      GF_SERVER_HTTP_ADDR: 127.0.0.1
      GF_SERVER_HTTP_PORT: "3000"
      # Anyone on this machine may look, and there is no account with a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dynpool/dynpool-overview.json
    volumes:
      - ./provisioning:/etc/grafana/provisioning:ro
      - ./grafana:/etc/grafana/dynpool:ro
