// All pools at a glance, those in trouble first.

import { healthOf } from "../data/health.js";
import { h } from "../dom.js";
import { NONE, count, heading, plural, rate, seconds } from "../format.js";
import { alertsPanel } from "./alerts.js";
import { badge, bar, blankSlate, figures, tag } from "./parts.js";

/** @import {Overview, Rates, State} from "../data/state.js" */
/** @import {Pool} from "../data/types.js" */

const URGENCY = ["bad", "warn", "good", "plain"];

/**
 * @param {Overview} overview
 * @param {State} state
 */
export function overviewPage({ pools, rates }, { alerts, silences, token }) {
  if (pools.length === 0) {
    const cause = token ? "This token may see none, or the" : "The";
    const text = `${cause} service has not made one yet. A pool appears here as soon as it exists.`;
    return blankSlate("plain", "No pools", text);
  }
  const entries = pools
    .map((pool) => ({ pool, health: healthOf(pool, alerts) }))
    .sort((a, b) => URGENCY.indexOf(a.health.tone) - URGENCY.indexOf(b.health.tone));
  const troubled = entries.filter(({ health }) => health.alerts.length > 0).length;
  const verdict = `${troubled || "none"} ${troubled > 1 ? "need" : "needs"} attention`;
  return h(
    "div",
    { class: "page" },
    h(
      "header",
      { class: "page-head" },
      h("h1", {}, "Pools"),
      h("p", { class: "hint" }, `${plural(pools.length, "pool")}, ${verdict}`),
    ),
    h(
      "div",
      { class: "cards" },
      entries.map(({ pool, health }) => card(pool, health, rates.get(pool.name))),
    ),
    alertsPanel(alerts, silences, { namePools: true }),
  );
}

/**
 * @param {Pool} pool
 * @param {ReturnType<typeof healthOf>} health
 * @param {Rates | undefined} rates
 */
function card({ name, settings, stats, overrides, guard }, health, rates) {
  const diagnosis = health.alerts[0]?.advice.diagnosis;
  const overridden = Object.keys(overrides).length;
  return h(
    "article",
    { key: name, class: `card ${health.tone}`, "aria-label": name },
    h("header", {}, h("h2", {}, h("a", { href: `#/pools/${name}` }, name)), badge(health)),
    usage("Busy threads", stats.active, settings.maxPoolSize),
    usage("Queued tasks", stats.queued, settings.queueCapacity),
    figures([
      ["Completed", rates ? rate(rates.completed) : NONE],
      ["Rejected", rates ? rate(rates.rejected) : NONE],
      ["Peak wait", seconds(stats.peaks.waitSeconds)],
    ]),
    h(
      "footer",
      {},
      diagnosis && diagnosis !== "healthy" && tag(heading(diagnosis), health.tone),
      guard?.state === "running" && tag("Change on trial", "info"),
      overridden > 0 && tag(plural(overridden, "override"), "info"),
    ),
  );
}

/**
 * @param {string} label
 * @param {number} used
 * @param {number} limit
 */
function usage(label, used, limit) {
  return h(
    "div",
    { class: "usage" },
    h("span", {}, label),
    h("span", {}, h("strong", {}, count(used)), ` of ${count(limit)}`),
    bar(label, used / Math.max(limit, 1), "meter"),
  );
}
