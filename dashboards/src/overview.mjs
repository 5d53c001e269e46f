// Every pool of every instance, to find the one in trouble.

import { DashboardLinkBuilder } from "@grafana/grafana-foundation-sdk/dashboard";

import { framed } from "./frame.mjs";
import { graph, number } from "./panels.mjs";
import { Pools, sum } from "./promql.mjs";

const pools = new Pools('job=~"$job", instance=~"$instance", pool=~"$pool"');

/**
 * A line for each of the ten highest pools, which links to that pool in depth.
 * @param {Omit<import("./panels.mjs").Content, "queries">} content
 * @param {string} expression
 */
function worstTen(content, expression) {
  const labels = ["job", "instance", "pool"].map((name) => `var-${name}=\${__field.labels.${name}}`);
  const url = `/d/dynpool-pool?\${datasource:queryparam}&\${__url_time_range}&${labels.join("&")}`;
  return graph({
    ...content,
    description: `${content.description} The ten highest; click a line to open its pool.`,
    queries: { "{{pool}} on {{instance}}": `topk(10, ${expression})` },
  }).dataLinks([new DashboardLinkBuilder("Open this pool").url(url)]);
}

const now = [
  number({
    title: "Pools",
    description: "Pools being scraped, counted once for each instance.",
    unit: "short",
    queries: { pools: `count(${pools.gauge("threads")})` },
  }),
  number({
    title: "Alerts firing",
    description: "Alerts that fire inside the processes, silenced or not.",
    unit: "short",
    redFrom: 1,
    queries: { firing: sum(pools.gauge("alert_firing")) },
  }),
  number({
    title: "Completed",
    description: "Tasks that return, per second.",
    unit: "ops",
    queries: { completed: sum(pools.rate("tasks_completed_total")) },
  }),
  number({
    title: "Rejected",
    description: "Tasks for which a pool had no room, per second, under any policy.",
    unit: "ops",
    redFrom: 0.001,
    queries: { rejected: sum(pools.rate("tasks_rejected_total")) },
  }),
  number({
    title: "Longest wait",
    description: "The age of the oldest task in any queue.",
    unit: "s",
    redFrom: 1,
    queries: { wait: `max(${pools.gauge("queue_oldest_age_seconds")})` },
  }),
  number({
    title: "Overrides",
    description: "Settings that an operator has overridden. Move lasting ones to the config.",
    unit: "short",
    queries: { overrides: sum(pools.gauge("overridden_settings")) },
  }),
];

const saturation = [
  worstTen(
    {
      title: "Threads in use",
      description: "Busy threads as a share of the maximum. At 100% a pool has no reserve.",
      unit: "percentunit",
    },
    pools.threadUse(),
  ),
  worstTen(
    {
      title: "Queue fill",
      description: "Queued tasks as a share of the capacity.",
      unit: "percentunit",
    },
    pools.queueFill(),
  ),
  worstTen(
    {
      title: "Wait, p99",
      description: "Time in the queue. It can be long while fill and thread use look low.",
      unit: "s",
    },
    `${pools.quantile(0.99, "task_wait_seconds", "job", "instance", "pool")} >= 0`,
  ),
  worstTen(
    { title: "Rejections", description: "Tasks turned away, per second.", unit: "ops" },
    sum(pools.rate("tasks_rejected_total"), "job", "instance", "pool"),
  ),
];

const work = [
  worstTen(
    { title: "Throughput", description: "Tasks that return, per second.", unit: "ops" },
    pools.rate("tasks_completed_total"),
  ),
  worstTen(
    { title: "Failures", description: "Tasks that throw, per second.", unit: "ops" },
    pools.rate("tasks_failed_total"),
  ),
  worstTen(
    {
      title: "Oldest running task",
      description: "A line that climbs steadily is a task that hangs.",
      unit: "s",
    },
    pools.gauge("active_oldest_age_seconds"),
  ),
  graph({
    title: "Alerts",
    description: "On how many instances each alert fires. Empty is good.",
    unit: "short",
    queries: { "{{alert}}: {{pool}}": `${sum(pools.gauge("alert_firing"), "alert", "pool")} > 0` },
  }).noValue("No alert fired"),
];

export const overview = framed({
  uid: "dynpool-overview",
  title: "dynpool / Overview",
  description: "All thread pools of all instances.",
  onePool: false,
  pools,
  rows: { Now: now, Saturation: saturation, Work: work },
});
