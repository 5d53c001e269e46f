// One pool: what is wrong, then how it got there, then the details.

import { editSettings } from "../actions.js";
import { chartsSection } from "../charts/section.js";
import { healthOf } from "../data/health.js";
import { h } from "../dom.js";
import { namedTasksPanel, workersPanel } from "./activity.js";
import { advicePanel } from "./advice.js";
import { alertsPanel } from "./alerts.js";
import { guardPanel } from "./guard.js";
import { historyPanel } from "./history.js";
import { icon } from "./icons.js";
import { badge } from "./parts.js";
import { settingsPanel } from "./settings.js";

/** @import {Detail, State} from "../data/state.js" */

/**
 * @param {Detail} detail
 * @param {State} state
 */
export function poolPage(detail, state) {
  const { pool } = detail;
  const health = healthOf(pool, state.alerts);
  const silences = state.silences.filter((silence) => silence.pool === pool.name);
  return h(
    "div",
    { class: "page" },
    h(
      "header",
      { class: "page-head" },
      h("a", { class: "button quiet", href: "#/", "aria-label": "All pools" }, icon("back")),
      h("h1", {}, pool.name),
      badge(health),
      h("button", { class: "push", onclick: () => editSettings(pool) }, "Edit settings"),
    ),
    guardPanel(pool, state.dismissedGuard),
    h(
      "div",
      { class: "columns" },
      advicePanel(detail),
      alertsPanel(health.alerts, silences, { namePools: false }),
    ),
    chartsSection(detail, state),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, historyPanel(detail), settingsPanel(pool)),
      h("div", { class: "stack" }, namedTasksPanel(pool.stats.named), workersPanel(detail.workers)),
    ),
  );
}
