// A pool's charts, over one span of time and with one cursor.

import { update } from "../data/state.js";
import { h } from "../dom.js";
import { clock } from "../format.js";
import { nothing } from "../views/parts.js";
import { CHARTS } from "./catalog.js";
import { drawChart } from "./chart.js";

/** @import {Detail, State} from "../data/state.js" */
/** @import {ChangeRecord} from "../data/types.js" */
/** @import {Frame} from "./chart.js" */

const SPANS_IN_MINUTES = [1, 5, 15];
const MINUTE_MS = 60_000;

/**
 * @param {Detail} detail
 * @param {State} state
 */
export function chartsSection(detail, state) {
  const frame = detail.samples.length > 0 && frameOf(detail, state);
  const spans = SPANS_IN_MINUTES.map((chartMinutes) => {
    const pressed = String(chartMinutes === state.chartMinutes);
    const onclick = () => update({ chartMinutes });
    return h("button", { "aria-pressed": pressed, onclick }, `${chartMinutes} min`);
  });
  return h(
    "section",
    { class: "activity", "aria-label": "Activity" },
    h(
      "header",
      {},
      h("h2", {}, "Activity"),
      h("p", { class: "readout", "aria-live": "polite" }, frame && readout(frame, detail.history)),
      h("div", { class: "segments", role: "group", "aria-label": "Time span" }, spans),
    ),
    frame
      ? h(
          "div",
          { class: "charts" },
          CHARTS.map((chart) => drawChart(chart, frame, cursorHandlers(frame))),
        )
      : h("div", { class: "panel" }, nothing("The first sample is a second away.")),
  );
}

/**
 * Time is the server's, so a browser whose clock is wrong draws the same.
 * @param {Detail} detail
 * @param {State} state
 * @returns {Frame}
 */
function frameOf({ samples, history }, { chartMinutes, cursor }) {
  const all = samples.map((sample) => ({ ...sample, at: Date.parse(sample.time) }));
  const end = all[all.length - 1].at;
  // A young pool fills the width, and is not squeezed against the right edge.
  const start = end - Math.min(chartMinutes * MINUTE_MS, Math.max(end - all[0].at, MINUTE_MS));
  const points = all.filter(({ at }) => at >= start);
  const marks = history
    .map((record) => ({ ...record, at: Date.parse(record.time) }))
    .filter(({ at, changes }) => at >= start && at <= end && changes.length > 0);
  const distance = (/** @type {{at: number}} */ { at }) => Math.abs(at - (cursor ?? end));
  const reading = points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  return { start, end, points, marks, reading, pointing: cursor !== null };
}

/**
 * The time at the cursor, and the change that the pool was running on then.
 * @param {Frame} frame
 * @param {ChangeRecord[]} history
 */
function readout({ pointing, reading }, history) {
  if (!pointing) return "";
  const record = history.find(({ version }) => version === reading.version);
  if (!record?.changes.length) return clock(reading.at);
  const changes = record.changes.map((change) => `${change.field} ${change.old} → ${change.new}`);
  return `${clock(reading.at)} · v${record.version} by ${record.actor}: ${changes.join(", ")}`;
}

/** @param {Frame} frame */
function cursorHandlers({ start, end, points, reading }) {
  const leave = () => update({ cursor: null });
  /** @param {PointerEvent & {currentTarget: Element}} event */
  const follow = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    update({ cursor: start + ((clientX - left) / width) * (end - start) });
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Escape") return leave();
    const index = points.indexOf(reading);
    const last = points.length - 1;
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    update({ cursor: (points[target] ?? reading).at });
  };
  return { tabindex: 0, onpointermove: follow, onpointerleave: leave, onblur: leave, onkeydown };
}
