// Keeps the state fresh, with the requests that the page in view needs and none while it is hidden.

import { asApiError, request } from "./api.js";
import { state, update } from "./state.js";

/** @import {Rates, State} from "./state.js" */
/** @import {Pool} from "./types.js" */

const INTERVAL_MS = 1000;

let latest = 0;
let timer = 0;

/** Refreshes now, and from then on at intervals. It overtakes a refresh that is under way. */
export async function refresh() {
  clearTimeout(timer);
  const turn = ++latest;
  if (document.hidden) return;
  const changes = await load().catch((error) => {
    const failure = asApiError(error);
    return failure.status === 401 ? { failure, token: "" } : { failure };
  });
  if (turn !== latest) return;
  timer = window.setTimeout(refresh, INTERVAL_MS);
  update(changes);
}

/** @param {string} path */
const get = (path) => request({ path }, state.token);

/** @returns {Promise<Partial<State>>} */
async function load() {
  const [page, { body }] = await Promise.all([
    state.poolName ? loadDetail(`pools/${state.poolName}`) : loadOverview(),
    get("alerts"),
  ]);
  const { alerts, silences } = body;
  return { ...page, alerts, silences, failure: null, refreshedAt: Date.now() };
}

/** One request, however many pools there are: their rates come from comparing two replies. */
async function loadOverview() {
  const { service, instance, pools } = (await get("pools")).body;
  const rates = ratesBetween(state.overview?.pools ?? [], pools, Date.now() - state.refreshedAt);
  return { service, instance, overview: { pools, rates } };
}

/**
 * @param {Pool[]} before
 * @param {Pool[]} after
 * @param {number} elapsedMs
 */
function ratesBetween(before, after, elapsedMs) {
  const earlier = new Map(before.map((pool) => [pool.name, pool.stats]));
  /** @type {Map<string, Rates>} */
  const rates = new Map();
  for (const { name, stats } of after) {
    const old = earlier.get(name);
    if (!old) continue;
    const completed = ((stats.completed - old.completed) * 1000) / elapsedMs;
    const rejected = ((stats.rejected - old.rejected) * 1000) / elapsedMs;
    // Counters fall only when the process has restarted.
    if (completed >= 0 && rejected >= 0) rates.set(name, { completed, rejected });
  }
  return rates;
}

/** @param {string} path */
async function loadDetail(path) {
  const known = state.detail;
  const [{ body: pool, etag }, samples, workers, advice] = await Promise.all(
    ["", "/samples", "/workers", "/advice"].map((part) => get(path + part)),
  );
  const isCurrent = known?.etag === etag && known.history[0]?.version === pool.version;
  const { history } = isCurrent ? known : (await get(`${path}/history`)).body;
  const detail = { pool, etag, history, advice: advice.body, ...samples.body, ...workers.body };
  return { service: pool.service, instance: pool.instance, detail };
}
