import { h } from "../dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z";

/** Strokes on a 16 by 16 grid. Each tone has a shape, so that colour is never the only sign. */
const PATHS = {
  good: `${RING}M5.25 8.25l2 2l3.5-4`,
  warn: "M8 2l6.5 11.5h-13ZM8 6.5v3M8 11.5v.01",
  bad: "M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4ZM8 5v3.5M8 11v.01",
  info: `${RING}M8 7.5V11M8 5v.01`,
  plain: `${RING}M5.5 8h5`,
  shield: "M8 1.75l5.25 2v4c0 3.2-2.1 5.4-5.25 6.5c-3.15-1.1-5.25-3.3-5.25-6.5v-4Z",
  lock: "M3.25 7.25h9.5v6.5h-9.5ZM5.25 7.25V5a2.75 2.75 0 0 1 5.5 0v2.25",
  theme: "M13.75 9.6A6 6 0 1 1 6.4 2.25a5.2 5.2 0 0 0 7.35 7.35Z",
  close: "M4 4l8 8M12 4l-8 8",
  back: "M10 3.5L5.5 8l4.5 4.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const props = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return h("svg", props, h("path", { d: PATHS[name] }));
}
