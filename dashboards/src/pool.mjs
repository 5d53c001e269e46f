// One pool in depth, summed over the chosen instances.

import { framed } from "./frame.mjs";
import { graph, heatMap, ranking } from "./panels.mjs";
import { Pools, sum } from "./promql.mjs";

const pool = new Pools('job=~"$job", instance=~"$instance", pool="$pool"');

const capacity = [
  graph({
    title: "Threads",
    description:
      "Threads against the core size and the maximum. If they stay at core while tasks queue, " +
      "the queue is so long that the maximum never applies.",
    unit: "short",
    limits: ["core", "max"],
    queries: {
      busy: sum(pool.rate("busy_seconds_total")),
      "busy, 1 min peak": sum(pool.gauge("peak_active_threads")),
      threads: sum(pool.gauge("threads")),
      core: sum(pool.gauge("core_threads")),
      max: sum(pool.gauge("max_threads")),
    },
  }),
  graph({
    title: "Queue",
    description: "Queued tasks against the capacity. The peak shows bursts between scrapes.",
    unit: "short",
    limits: ["capacity"],
    queries: {
      queued: sum(pool.gauge("queued_tasks")),
      "queued, 1 min peak": sum(pool.gauge("peak_queued_tasks")),
      "blocked submitters": sum(pool.gauge("blocked_submitters")),
      capacity: sum(pool.gauge("queue_capacity")),
    },
  }),
];

const outcomes = [
  graph({
    title: "Tasks",
    description: "Per second. What is submitted and does not end is queued, rejected or dropped.",
    unit: "ops",
    width: 8,
    queries: {
      submitted: sum(pool.rate("tasks_submitted_total")),
      completed: sum(pool.rate("tasks_completed_total")),
      failed: sum(pool.rate("tasks_failed_total")),
    },
  }),
  graph({
    title: "Rejected and dropped, by reason",
    description: "Per second. A rejected task found no room; a dropped one was accepted first.",
    unit: "ops",
    width: 8,
    queries: {
      "rejected: {{reason}}": sum(pool.rate("tasks_rejected_total"), "reason"),
      "dropped: {{reason}}": sum(pool.rate("tasks_dropped_total"), "reason"),
    },
  }),
  graph({
    title: "CPU against busy time",
    description:
      "CPUs used, beside busy threads. Where the two meet, tasks compute, and more threads " +
      "than CPUs cannot help.",
    unit: "short",
    width: 8,
    queries: {
      CPUs: sum(pool.rate("cpu_seconds_total")),
      "busy threads": sum(pool.rate("busy_seconds_total")),
    },
  }),
];

/**
 * @param {"wait" | "run"} phase
 * @param {string} title
 * @param {string} meaning
 * @param {string} oldest The gauge for the oldest task that is still in this phase.
 */
function durations(phase, title, meaning, oldest) {
  const histogram = `task_${phase}_seconds`;
  return [
    graph({
      title,
      description: `${meaning} "oldest now" also shows a task that never gets further.`,
      unit: "s",
      queries: {
        p50: pool.quantile(0.5, histogram),
        p90: pool.quantile(0.9, histogram),
        p99: pool.quantile(0.99, histogram),
        "1 min peak": `max(${pool.gauge(`peak_${histogram}`)})`,
        "oldest now": `max(${pool.gauge(oldest)})`,
      },
    }),
    heatMap({
      title: `${title}, distribution`,
      description: `${meaning} Colour is tasks per second.`,
      unit: "ops",
      queries: { "{{le}}": sum(pool.rate(`${histogram}_bucket`), "le") },
    }),
  ];
}

// A name with no recent task has the quantile NaN, which the comparison takes out.
const runTimeByName = `${pool.quantile(0.99, "named_task_run_seconds", "task")} >= 0`;

const names = [
  ranking({
    title: "Slowest task names, p99 run time",
    description: "The ten names that run longest. Tasks with no name are not shown.",
    unit: "s",
    width: 8,
    queries: { "{{task}}": `sort_desc(topk(10, ${runTimeByName}))` },
  }),
  graph({
    title: "Threads by task name",
    description: "How many threads each name keeps busy, counted when its tasks end.",
    unit: "short",
    width: 8,
    queries: { "{{task}}": sum(pool.rate("named_task_run_seconds_sum"), "task") },
  }),
  graph({
    title: "Failures by task name",
    description: "Tasks that throw, per second.",
    unit: "ops",
    width: 8,
    queries: { "{{task}}": sum(pool.rate("named_task_failures_total"), "task") },
  }),
];

const alerts = graph({
  title: "Alerts",
  description: "On how many of the chosen instances each alert fires.",
  unit: "short",
  width: 24,
  queries: { "{{alert}}": sum(pool.gauge("alert_firing"), "alert") },
}).height(5);

export const poolInDepth = framed({
  uid: "dynpool-pool",
  title: "dynpool / Pool",
  description: "One thread pool in depth, summed over the chosen instances.",
  onePool: true,
  pools: pool,
  rows: {
    Capacity: capacity,
    Outcomes: outcomes,
    Latency: [
      ...durations("wait", "Wait", "Time from submission to start.", "queue_oldest_age_seconds"),
      ...durations("run", "Run time", "Time from start to end.", "active_oldest_age_seconds"),
    ],
    "Named tasks": names,
    Alerts: [alerts],
  },
});
