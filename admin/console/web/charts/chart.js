// Draws one chart. Positions are percentages, so it fits any width without being measured.

import { h } from "../dom.js";
import { NONE, clock } from "../format.js";
import { timeTicks, valueTicks } from "./scale.js";

/** @import {Sample} from "../data/types.js" */
/** @import {Props} from "../dom.js" */
/** @import {Chart, Series} from "./catalog.js" */

/** @typedef {Sample & {at: number}} Point */
/** @typedef {{at: number, version: number, origin: string}} Mark */

/**
 * What the charts of a pool have in common.
 * @typedef {object} Frame
 * @property {number} start
 * @property {number} end
 * @property {Point[]} points
 * @property {Mark[]} marks Newest first.
 * @property {Point} reading The point whose values the legend gives.
 * @property {boolean} pointing Whether the user has chosen that point.
 */

/** A limit further above the data than this would flatten it, and is left off the axis. */
const FARTHEST_LIMIT = 10;
/** The least room between two labels of changes, in percent. */
const LABEL_ROOM = 9;

/**
 * @param {Chart} chart
 * @param {Frame} frame
 * @param {Props} handlers For the plot's pointer and keys.
 */
export function drawChart(chart, frame, handlers) {
  const { title, unit, series } = chart;
  const ticks = valueTicks(peakOf(series, frame.points), chart.finest);
  /** @param {number} value */
  const y = (value) => 100 - (100 * value) / ticks[ticks.length - 1];
  /** @param {number} time */
  const x = (time) => (100 * (time - frame.start)) / (frame.end - frame.start);

  const readings = series.map(({ label, color, read, write }) => {
    const value = read(frame.reading);
    return { label, color, text: value === undefined ? NONE : write(value) };
  });
  const spoken = readings.map(({ label, text }) => `${label} ${text}`).join(", ");
  const legend = readings.map(({ label, color, text }) =>
    h("li", { class: color }, label, " ", h("strong", {}, text)),
  );
  const grid = ticks.flatMap((tick) => [
    h("line", { x2: "100%", y1: `${y(tick)}%`, y2: `${y(tick)}%` }),
    h("text", { x: -8, y: `${y(tick)}%`, dy: "0.35em" }, chart.tick(tick)),
  ]);
  const curves = series.map((one, index) => curve(one, index === 0, frame.points, x, y));

  return h(
    "figure",
    { class: "panel chart", "aria-label": title },
    h("figcaption", {}, h("h3", {}, title), h("span", { class: "hint" }, unit)),
    h("ul", { class: "legend" }, legend),
    h(
      "div",
      { class: "plot", role: "img", "aria-label": `${title}: ${spoken}`, ...handlers },
      h("svg", {}, h("g", { class: "value-axis" }, grid), timeAxis(frame, x)),
      h(
        "svg",
        { class: "curves", viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        curves.reverse(),
      ),
      h(
        "svg",
        {},
        changeMarks(frame.marks, x),
        frame.pointing && h("g", { class: "cursor" }, upright(x(frame.reading.at))),
      ),
    ),
  );
}

/**
 * @param {Series[]} series
 * @param {Point[]} points
 */
function peakOf(series, points) {
  /** @param {boolean} limits */
  const values = (limits) =>
    series
      .filter(({ color }) => (color === "limit") === limits)
      .flatMap(({ read }) => points.map((point) => read(point) ?? 0));
  const peak = Math.max(...values(false));
  return Math.max(peak, ...values(true).filter((limit) => !peak || limit <= peak * FARTHEST_LIMIT));
}

/**
 * @param {Series} series
 * @param {boolean} filled
 * @param {Point[]} points
 * @param {(time: number) => number} x
 * @param {(value: number) => number} y
 */
function curve({ color, read }, filled, points, x, y) {
  /** @type {string[][][]} The stretches between gaps. */
  const runs = [[]];
  for (const point of points) {
    const value = read(point);
    if (value === undefined) runs.push([]);
    else runs[runs.length - 1].push([x(point.at).toFixed(2), y(value).toFixed(2)]);
  }
  const drawn = runs.filter((run) => run.length > 0);
  // A limit holds until it is changed.
  const step = (/** @type {string[]} */ [px, py]) =>
    color === "limit" ? `H${px}V${py}` : `L${px},${py}`;
  const lines = drawn.map((run) => `M${run[0]}${run.map(step).join("")}`);
  const areas = drawn.map((run, index) => `${lines[index]}V100H${run[0][0]}Z`);
  return h(
    "g",
    { class: color },
    filled && h("path", { class: "area", d: areas.join("") }),
    h("path", { class: "line", d: lines.join("") }),
  );
}

/** @param {number} percent */
const upright = (percent) => h("line", { x1: `${percent}%`, x2: `${percent}%`, y2: "100%" });

/**
 * @param {Frame} frame
 * @param {(time: number) => number} x
 */
function timeAxis({ start, end }, x) {
  const { ticks, wholeMinutes } = timeTicks(start, end);
  const labels = ticks
    .filter((time) => x(time) < 96)
    .map((time) =>
      h(
        "text",
        { x: `${x(time)}%`, y: "100%", dy: 17 },
        clock(time).slice(0, wholeMinutes ? 5 : 8),
      ),
    );
  return h("g", { class: "time-axis" }, labels);
}

/**
 * The tuner's steps can be many, so they are faint and have no label.
 * @param {Mark[]} marks
 * @param {(time: number) => number} x
 */
function changeMarks(marks, x) {
  let lastLabel = Infinity;
  const drawn = marks.map(({ at, version, origin }) => {
    const labelled = origin !== "tuner" && lastLabel - x(at) >= LABEL_ROOM;
    if (labelled) lastLabel = x(at);
    return h(
      "g",
      { class: origin === "tuner" ? "mark faint" : "mark" },
      upright(x(at)),
      labelled && h("text", { x: `${x(at)}%`, y: -5 }, `v${version}`),
    );
  });
  return h("g", {}, drawn);
}
