# promtool test rules dashboards/prometheus/rules.test.yml
rule_files: [rules.yml]
evaluation_interval: 15s

tests:
  - name: a queue that stays full fires, unless by design or silenced
    interval: 15s
    input_series:
      - {series: 'dynpool_queued_tasks{pool="full"}', values: 10 90 90 90 10}
      - {series: 'dynpool_queue_capacity{pool="full"}', values: 100x4}
      - {series: 'dynpool_pool_info{pool="full", rejection="caller_runs"}', values: 1x4}
      - {series: 'dynpool_queued_tasks{pool="spiky"}', values: 100 10 100 10 10}
      - {series: 'dynpool_queue_capacity{pool="spiky"}', values: 100x4}
      - {series: 'dynpool_queued_tasks{pool="pipeline"}', values: 100x4}
      - {series: 'dynpool_queue_capacity{pool="pipeline"}', values: 100x4}
      - {series: 'dynpool_pool_info{pool="pipeline", rejection="block"}', values: 1x4}
      - {series: 'dynpool_queued_tasks{pool="silenced"}', values: 100x4}
      - {series: 'dynpool_queue_capacity{pool="silenced"}', values: 100x4}
      - {series: 'dynpool_alert_silenced{pool="silenced", alert="QueueSaturated"}', values: 1x4}
    alert_rule_test:
      - eval_time: 30s
        alertname: QueueSaturated
        exp_alerts:
          - exp_labels: {pool: full, severity: warning}
            exp_annotations:
              summary: The queue of full is 90% full.
              runbook_url: docs/runbook.md#queuesaturated
      - {eval_time: 1m, alertname: QueueSaturated, exp_alerts: []}

  - name: a long wait fires
    interval: 15s
    input_series:
      - {series: 'dynpool_queue_oldest_age_seconds{pool="slow"}', values: 2+2x4}
      - {series: 'dynpool_queue_oldest_age_seconds{pool="quick"}', values: 0.2x4}
    alert_rule_test:
      - {eval_time: 15s, alertname: QueueWaitHigh, exp_alerts: []}
      - eval_time: 30s
        alertname: QueueWaitHigh
        exp_alerts:
          - exp_labels: {pool: slow, severity: warning}
            exp_annotations:
              summary: Tasks wait 6s in the queue of slow.
              runbook_url: docs/runbook.md#queuewaithigh

  - name: one burst of rejections fires, and those that the policy asks for do not
    interval: 15s
    input_series:
      - {series: 'dynpool_tasks_rejected_total{pool="burst", reason="saturated"}', values: 0x3 40x8}
      - {series: 'dynpool_tasks_rejected_total{pool="cache", reason="saturated"}', values: 0+50x12}
      - {series: 'dynpool_pool_info{pool="cache", rejection="discard"}', values: 1x12}
      - {series: 'dynpool_tasks_rejected_total{pool="inline", reason="caller_runs"}', values: 0+50x12}
    alert_rule_test:
      - eval_time: 1m
        alertname: TasksRejected
        exp_alerts:
          - exp_labels: {pool: burst, severity: critical}
            exp_annotations:
              summary: burst rejected about 40 tasks in a minute.
              runbook_url: docs/runbook.md#tasksrejected
      - {eval_time: 3m, alertname: TasksRejected, exp_alerts: []}

  - name: busy threads fire, but not consumers or a hand-off to the caller
    interval: 15s
    input_series:
      - {series: 'dynpool_busy_seconds_total{pool="busy"}', values: 0+60x12}
      - {series: 'dynpool_max_threads{pool="busy"}', values: 4x12}
      - {series: 'dynpool_long_running_tasks{pool="busy"}', values: 0x12}
      - {series: 'dynpool_busy_seconds_total{pool="consumers"}', values: 0+60x12}
      - {series: 'dynpool_max_threads{pool="consumers"}', values: 4x12}
      - {series: 'dynpool_long_running_tasks{pool="consumers"}', values: 4x12}
      - {series: 'dynpool_busy_seconds_total{pool="inline"}', values: 0+60x12}
      - {series: 'dynpool_max_threads{pool="inline"}', values: 4x12}
      - {series: 'dynpool_long_running_tasks{pool="inline"}', values: 0x12}
      - {series: 'dynpool_queue_capacity{pool="inline"}', values: 0x12}
      - {series: 'dynpool_pool_info{pool="inline", rejection="caller_runs"}', values: 1x12}
    alert_rule_test:
      - eval_time: 3m
        alertname: ThreadsSaturated
        exp_alerts:
          - exp_labels: {pool: busy, severity: warning}
            exp_annotations:
              summary: busy keeps 100% of its maximum threads busy.
              runbook_url: docs/runbook.md#threadssaturated

  - name: a high share of failures fires, and a low share or a single one does not
    interval: 15s
    input_series:
      - {series: 'dynpool_tasks_failed_total{pool="broken"}', values: 0+10x12}
      - {series: 'dynpool_tasks_completed_total{pool="broken"}', values: 0+30x12}
      - {series: 'dynpool_tasks_failed_total{pool="large"}', values: 0+10x12}
      - {series: 'dynpool_tasks_completed_total{pool="large"}', values: 0+1000x12}
      - {series: 'dynpool_tasks_failed_total{pool="rare"}', values: 0x6 1x5}
      - {series: 'dynpool_tasks_completed_total{pool="rare"}', values: 0x12}
    alert_rule_test:
      - eval_time: 3m
        alertname: TasksFailing
        exp_alerts:
          - exp_labels: {pool: broken, severity: warning}
            exp_annotations:
              summary: 25% of the tasks of broken throw.
              runbook_url: docs/runbook.md#tasksfailing

  - name: a deadlock is a stuck task and a stall, and an idle or moving pool is neither
    interval: 15s
    input_series:
      - {series: 'dynpool_active_oldest_age_seconds{pool="locked"}', values: 0+15x8}
      - {series: 'dynpool_queued_tasks{pool="locked"}', values: 7x8}
      - {series: 'dynpool_blocked_submitters{pool="locked"}', values: 0x8}
      - {series: 'dynpool_tasks_completed_total{pool="locked"}', values: 50x8}
      - {series: 'dynpool_tasks_failed_total{pool="locked"}', values: 0x8}
      - {series: 'dynpool_queued_tasks{pool="idle"}', values: 0x8}
      - {series: 'dynpool_blocked_submitters{pool="idle"}', values: 0x8}
      - {series: 'dynpool_tasks_completed_total{pool="idle"}', values: 50x8}
      - {series: 'dynpool_tasks_failed_total{pool="idle"}', values: 0x8}
      - {series: 'dynpool_queued_tasks{pool="moving"}', values: 7x8}
      - {series: 'dynpool_blocked_submitters{pool="moving"}', values: 0x8}
      - {series: 'dynpool_tasks_completed_total{pool="moving"}', values: 0+1x8}
      - {series: 'dynpool_tasks_failed_total{pool="moving"}', values: 0x8}
    alert_rule_test:
      - {eval_time: 45s, alertname: TaskStuck, exp_alerts: []}
      - eval_time: 90s
        alertname: TaskStuck
        exp_alerts:
          - exp_labels: {pool: locked, severity: warning}
            exp_annotations:
              summary: A task of locked has been running for 1m 30s.
              runbook_url: docs/runbook.md#taskstuck
      - eval_time: 90s
        alertname: PoolStalled
        exp_alerts:
          - exp_labels: {pool: locked, severity: critical}
            exp_annotations:
              summary: locked finishes nothing while 7 tasks wait.
              runbook_url: docs/runbook.md#poolstalled
