// A pool's condition in a word.

import { heading } from "../format.js";

/** @import {Alert, Pool} from "./types.js" */

/** @typedef {"bad" | "warn" | "info" | "good" | "plain"} Tone */

/**
 * @param {Pool} pool
 * @param {Alert[]} alerts Those of all pools.
 * @returns {{tone: Tone, label: string, alerts: Alert[]}}
 */
export function healthOf(pool, alerts) {
  const own = alerts.filter((alert) => alert.pool === pool.name);
  if (own.some((alert) => alert.state === "firing")) {
    return { tone: "bad", label: "Alerting", alerts: own };
  }
  if (own.length > 0) return { tone: "warn", label: "At risk", alerts: own };
  if (pool.state !== "running") return { tone: "plain", label: heading(pool.state), alerts: own };
  return { tone: "good", label: "Healthy", alerts: own };
}
