// All that the page shows, apart from its dialogs.

/** @import {ApiError} from "./api.js" */
/** @import {Advice, Alert, ChangeRecord, Pool, Sample, Silence, Worker} from "./types.js" */

/** @typedef {{completed: number, rejected: number}} Rates Tasks a second. */

/**
 * @typedef {object} Overview
 * @property {Pool[]} pools
 * @property {Map<string, Rates>} rates By pool, once it has been seen twice.
 */

/**
 * @typedef {object} Detail
 * @property {Pool} pool
 * @property {string} etag
 * @property {Sample[]} samples
 * @property {ChangeRecord[]} history
 * @property {Worker[]} workers
 * @property {Advice} advice
 */

/** @typedef {{tone: "good" | "bad", text: string}} Toast */

/** What belongs to one page, and goes when the user leaves it. */
const blankPage = () => ({
  overview: /** @type {Overview | null} */ (null),
  detail: /** @type {Detail | null} */ (null),
  /** Why the latest refresh failed. */
  failure: /** @type {ApiError | null} */ (null),
  /** The time that the charts are read at, or null for the latest. */
  cursor: /** @type {number | null} */ (null),
  /** The lists that are shown in full. */
  expanded: /** @type {Record<string, boolean>} */ ({}),
  /** The version whose guard's verdict has been put away. */
  dismissedGuard: 0,
});

export const state = {
  /** The pool in view, or null for all of them. */
  poolName: /** @type {string | null} */ (null),
  ...blankPage(),
  service: "",
  instance: "",
  alerts: /** @type {Alert[]} */ ([]),
  silences: /** @type {Silence[]} */ ([]),
  refreshedAt: 0,
  chartMinutes: 5,
  /** Kept here alone: a browser would bring back even sessionStorage with a reopened tab. */
  token: "",
  toast: /** @type {Toast | null} */ (null),
};

/** @typedef {Readonly<typeof state>} State */

let draw = () => {};

/** @param {() => void} listener */
export function onUpdate(listener) {
  draw = listener;
}

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(state, changes);
  draw();
}

/** @param {string | null} poolName */
export function visit(poolName) {
  update({ poolName, ...blankPage() });
}

/**
 * Good news leaves by itself, and bad news stays until it is dismissed.
 * @param {Toast} toast
 */
export function announce(toast) {
  update({ toast });
  if (toast.tone === "bad") return;
  setTimeout(() => state.toast === toast && update({ toast: null }), 6000);
}
