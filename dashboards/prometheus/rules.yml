# dynpool's alerts for Prometheus. They need only the Collector's metrics, scraped at least every
# 30 s, and honour a silence set in the process. Put your copy's address before each runbook_url.
groups:
  - name: dynpool
    rules:
      # Pools whose policy makes a full queue the normal state.
      - record: pool:dynpool_meant_to_fill:info
        expr: |
          max without (growth, rejection) (
            dynpool_pool_info{rejection=~"block|discard|discard_oldest"}
            or dynpool_pool_info{rejection="caller_runs"}
              and ignoring (growth, rejection) dynpool_queue_capacity == 0
          )

      - alert: QueueSaturated
        expr: |
          dynpool_queued_tasks / (dynpool_queue_capacity > 0) >= 0.8
          unless pool:dynpool_meant_to_fill:info
          unless ignoring (alert) dynpool_alert_silenced{alert="QueueSaturated"}
        for: 10s
        labels:
          severity: warning
        annotations:
          summary: The queue of {{ $labels.pool }} is {{ $value | humanizePercentage }} full.
          runbook_url: docs/runbook.md#queuesaturated

      - alert: QueueWaitHigh
        expr: |
          dynpool_queue_oldest_age_seconds >= 1
          unless pool:dynpool_meant_to_fill:info
          unless ignoring (alert) dynpool_alert_silenced{alert="QueueWaitHigh"}
        for: 30s
        labels:
          severity: warning
        annotations:
          summary: Tasks wait {{ $value | humanizeDuration }} in the queue of {{ $labels.pool }}.
          runbook_url: docs/runbook.md#queuewaithigh

      - alert: TasksRejected
        expr: |
          sum without (reason) (
            increase(dynpool_tasks_rejected_total{reason="no_thread"}[1m])
            or increase(dynpool_tasks_rejected_total{reason="saturated"}[1m])
              unless ignoring (reason, growth, rejection) dynpool_pool_info{rejection=~"discard.*"}
          ) > 0
          unless ignoring (alert) dynpool_alert_silenced{alert="TasksRejected"}
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.pool }} rejected about {{ $value | printf "%.0f" }} tasks in a minute.'
          runbook_url: docs/runbook.md#tasksrejected

      - alert: ThreadsSaturated
        expr: |
          (rate(dynpool_busy_seconds_total[1m]) - dynpool_long_running_tasks)
            / (dynpool_max_threads - dynpool_long_running_tasks > 0) >= 0.95
          unless pool:dynpool_meant_to_fill:info
          unless ignoring (alert) dynpool_alert_silenced{alert="ThreadsSaturated"}
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.pool }} keeps {{ $value | humanizePercentage }} of its maximum threads busy.'
          runbook_url: docs/runbook.md#threadssaturated

      - alert: TasksFailing
        expr: |
          (increase(dynpool_tasks_failed_total[2m]) >= 3)
            / (increase(dynpool_tasks_failed_total[2m]) + increase(dynpool_tasks_completed_total[2m]))
            >= 0.1
          unless ignoring (alert) dynpool_alert_silenced{alert="TasksFailing"}
        for: 30s
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | humanizePercentage }} of the tasks of {{ $labels.pool }} throw.'
          runbook_url: docs/runbook.md#tasksfailing

      - alert: TaskStuck
        expr: |
          dynpool_active_oldest_age_seconds >= 60
          unless ignoring (alert) dynpool_alert_silenced{alert="TaskStuck"}
        labels:
          severity: warning
        annotations:
          summary: A task of {{ $labels.pool }} has been running for {{ $value | humanizeDuration }}.
          runbook_url: docs/runbook.md#taskstuck

      - alert: PoolStalled
        expr: |
          dynpool_queued_tasks + dynpool_blocked_submitters > 0
          and increase(dynpool_tasks_completed_total[1m]) + increase(dynpool_tasks_failed_total[1m]) == 0
          unless ignoring (alert) dynpool_alert_silenced{alert="PoolStalled"}
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.pool }} finishes nothing while {{ $value }} tasks wait.'
          runbook_url: docs/runbook.md#poolstalled
