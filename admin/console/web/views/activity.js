// What the pool runs: by task name, and right now.

import { NONE, count, seconds } from "../format.js";
import { nothing, panel, shorten, table } from "./parts.js";

/** @import {NamedTask, Times, Worker} from "../data/types.js" */

const FEW = 8;

/**
 * @param {Times} times
 * @param {"p50Seconds" | "p99Seconds"} quantile
 */
const timeAt = (times, quantile) => (times.count > 0 ? seconds(times[quantile]) : NONE);

/** @param {NamedTask[]} tasks */
export function namedTasksPanel(tasks) {
  const [shown, more] = shorten("tasks", tasks, tasks.slice(0, FEW));
  const rows = shown.map(({ name, failed, wait, run }) => [
    name,
    count(run.count),
    count(failed),
    timeAt(wait, "p99Seconds"),
    timeAt(run, "p50Seconds"),
    timeAt(run, "p99Seconds"),
  ]);
  return panel(
    "Named tasks",
    "Since the pool started",
    rows.length > 0
      ? table("Named tasks", ["Task", "Runs", "Failed", "Wait p99", "Run p50", "Run p99"], rows)
      : nothing('None has run. Name a task with post({.name = "checkout"}, task).'),
    more,
  );
}

/** @param {Worker[]} workers The longest-running first. */
export function workersPanel(workers) {
  const [shown, more] = shorten("workers", workers, workers.slice(0, FEW));
  const rows = shown.map(({ threadId, active, task, longRunning, runningSeconds }) => [
    active ? `${task ?? "(no name)"}${longRunning ? " (long-running)" : ""}` : "(idle)",
    runningSeconds === null ? NONE : seconds(runningSeconds),
    String(threadId),
  ]);
  const busy = workers.filter((worker) => worker.active).length;
  return panel(
    "Workers",
    `${count(busy)} of ${count(workers.length)} busy`,
    rows.length > 0
      ? table("Workers", ["Task", "Running for", "Thread ID"], rows)
      : nothing("The pool has no threads now. It starts them as work arrives."),
    more,
  );
}
