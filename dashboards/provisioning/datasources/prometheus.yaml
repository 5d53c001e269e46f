apiVersion: 1
datasources:
  - name: Prometheus
    type: prometheus
    uid: prometheus
    access: proxy
    url: http://127.0.0.1:9090
    isDefault: true
    jsonData:
      # Must be Prometheus's scrape_interval: Grafana derives its rate interval from it.
      timeInterval: 5s
