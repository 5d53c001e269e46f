// Which charts a pool has, and what each draws.

import { amount, count, rate, seconds } from "../format.js";

/** @import {Sample} from "../data/types.js" */

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {"blue" | "teal" | "amber" | "red" | "limit"} color
 * @property {(sample: Sample) => number | undefined} read Undefined leaves a gap.
 * @property {(value: number) => string} write
 */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} unit
 * @property {(value: number) => string} tick
 * @property {number} finest The smallest step of its axis.
 * @property {Series[]} series The first is drawn filled.
 */

/**
 * @param {string} title
 * @param {string} unit
 * @param {"waitSeconds" | "runSeconds"} key
 * @returns {Chart}
 */
function times(title, unit, key) {
  /** @type {Series[]} */
  const series = [
    { label: "p50", color: "blue", read: (s) => s[key]?.p50, write: seconds },
    { label: "p99", color: "amber", read: (s) => s[key]?.p99, write: seconds },
  ];
  return { title, unit, tick: seconds, finest: 1e-5, series };
}

const wholeNumbers = { tick: amount, finest: 1 };
const rates = { unit: "tasks per second", tick: amount, finest: 0.5 };

/** @type {Chart[]} */
export const CHARTS = [
  {
    title: "Threads",
    unit: "count",
    ...wholeNumbers,
    series: [
      { label: "Busy", color: "blue", read: (s) => s.busyThreads, write: amount },
      { label: "Alive", color: "teal", read: (s) => s.threads, write: count },
      { label: "Max", color: "limit", read: (s) => s.maxPoolSize, write: count },
    ],
  },
  {
    title: "Queue",
    unit: "tasks",
    ...wholeNumbers,
    series: [
      { label: "Queued", color: "blue", read: (s) => s.queued, write: count },
      { label: "Capacity", color: "limit", read: (s) => s.queueCapacity, write: count },
    ],
  },
  {
    title: "Rejections",
    ...rates,
    series: [
      { label: "Rejected", color: "red", read: (s) => s.rejectedPerSecond, write: rate },
      { label: "Dropped", color: "amber", read: (s) => s.droppedPerSecond, write: rate },
    ],
  },
  times("Wait", "time in the queue", "waitSeconds"),
  times("Run", "time on a thread", "runSeconds"),
  {
    title: "Throughput",
    ...rates,
    series: [
      { label: "Done", color: "blue", read: (s) => s.completedPerSecond, write: rate },
      { label: "Offered", color: "teal", read: (s) => s.submittedPerSecond, write: rate },
      { label: "Failed", color: "red", read: (s) => s.failedPerSecond, write: rate },
    ],
  },
];
