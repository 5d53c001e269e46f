apiVersion: 1
providers:
  - name: dynpool
    folder: dynpool
    type: file
    allowUiUpdates: false
    options:
      path: /etc/grafana/dynpool
