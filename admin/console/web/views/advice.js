// The diagnosis, its evidence, and the change that it proposes.

import { applyAdvice, editSettings } from "../actions.js";
import { flatten } from "../data/settings.js";
import { DEFAULT_GUARD } from "../dialogs/review.js";
import { h } from "../dom.js";
import { heading } from "../format.js";
import { icon } from "./icons.js";
import { changeList, panel } from "./parts.js";

/** @import {Tone} from "../data/health.js" */
/** @import {Detail} from "../data/state.js" */

/** @type {Record<string, Tone | undefined>} */
const HARMLESS = { healthy: "good", oversized: "info", not_enough_data: "plain" };

/** @param {Detail} detail */
export function advicePanel(detail) {
  const { diagnosis, explanation, change } = detail.advice;
  const tone = HARMLESS[diagnosis] ?? "warn";
  const current = flatten(detail.pool.settings);
  const changes = Object.entries(flatten(change))
    .map(([field, value]) => ({ field, old: current[field], new: value }))
    .filter(({ old, new: value }) => old !== value);
  return panel(
    "Advice",
    null,
    h(
      "div",
      { class: "advice" },
      h("h3", { class: tone }, icon(tone), heading(diagnosis)),
      h("p", {}, explanation),
      changes.length > 0 && h("div", { class: "preview" }, changeList(changes)),
      changes.length > 0 && buttons(detail),
    ),
  );
}

/** @param {Detail} detail */
function buttons(detail) {
  if (detail.pool.guard?.state === "running") {
    return h("p", { class: "hint" }, "Another change now would spoil the guard's comparison.");
  }
  return h(
    "div",
    { class: "buttons" },
    h(
      "button",
      { class: "primary", onclick: () => applyAdvice(detail) },
      icon("shield"),
      `Apply with a ${DEFAULT_GUARD} guard`,
    ),
    h("button", { onclick: () => editSettings(detail.pool, detail.advice.change) }, "Edit first"),
  );
}
