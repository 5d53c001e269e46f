route:
  receiver: on-call
  # One message for a pool, on however many instances it is in trouble.
  group_by: [job, service, pool]
  group_wait: 5s
  group_interval: 1m

# A stalled pool also fills up and makes tasks wait. The stall is the news.
inhibit_rules:
  - source_matchers: ['alertname="PoolStalled"']
    target_matchers: ['alertname=~"QueueSaturated|QueueWaitHigh|ThreadsSaturated"']
    equal: [instance, pool]

receivers:
  # Add your webhook_configs, slack_configs or the like. Until then alerts show only on the web page.
  - name: on-call
