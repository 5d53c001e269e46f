// The pieces that several views are made of.

import { state, update } from "../data/state.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { icon } from "./icons.js";

/** @import {Tone} from "../data/health.js" */
/** @import {Change} from "../data/types.js" */
/** @import {Child, Props} from "../dom.js" */
/** @import {IconName} from "./icons.js" */

/** @param {{tone: Tone, label: string}} status */
export const badge = ({ tone, label }) => h("span", { class: `badge ${tone}` }, icon(tone), label);

/**
 * @param {string} text
 * @param {Tone} [tone]
 */
export const tag = (text, tone = "plain") => h("span", { class: `tag ${tone}` }, text);

/**
 * @param {Tone} tone
 * @param {Child[]} content
 */
export function notice(tone, ...content) {
  return h("div", { class: `notice ${tone}` }, icon(tone), h("p", {}, content));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(name, label, onclick) {
  return h("button", { class: "quiet", "aria-label": label, title: label, onclick }, icon(name));
}

/**
 * @param {string} title
 * @param {Child} aside
 * @param {(Child | Child[])[]} content
 */
export function panel(title, aside, ...content) {
  const header = h("header", {}, h("h2", {}, title), h("span", { class: "hint" }, aside));
  return h("section", { class: "panel", "aria-label": title }, header, ...content);
}

/**
 * What a panel says when it has nothing to list.
 * @param {string} text
 */
export const nothing = (text) => h("p", { class: "nothing" }, text);

/**
 * What a page says when it has nothing to show.
 * @param {IconName} name
 * @param {string} title
 * @param {string} text
 * @param {Child} [action]
 */
export function blankSlate(name, title, text, action) {
  return h("div", { class: "slate" }, icon(name), h("h1", {}, title), h("p", {}, text), action);
}

/**
 * @param {string} label
 * @param {number} share From 0 to 1.
 * @param {"meter" | "progressbar"} role
 */
export function bar(label, share, role) {
  const percent = Math.min(100, Math.round(share * 100));
  const props = { class: "bar", role, "aria-label": label, "aria-valuenow": percent };
  return h("svg", props, h("rect", { width: `${percent}%`, height: "100%" }));
}

/** @param {[label: string, value: Child | Child[]][]} pairs */
export function figures(pairs) {
  const items = pairs.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return h("dl", { class: "figures" }, items);
}

/**
 * @param {string} label
 * @param {string[]} columns
 * @param {Child[][]} rows The first cell names its row.
 */
export function table(label, columns, rows) {
  const head = columns.map((column) => h("th", { scope: "col" }, column));
  const body = rows.map(([name, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  const parts = [h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)];
  return h("div", { class: "scroller" }, h("table", { "aria-label": label }, parts));
}

/**
 * Cuts a list down to `few` until the user asks for all of it.
 * @template T
 * @param {string} noun
 * @param {T[]} all
 * @param {T[]} few
 * @returns {[shown: T[], button: Child]}
 */
export function shorten(noun, all, few) {
  if (few.length === all.length) return [all, null];
  const open = state.expanded[noun] ?? false;
  const onclick = () => update({ expanded: { ...state.expanded, [noun]: !open } });
  const label = open ? `Show fewer ${noun}` : `Show all ${count(all.length)} ${noun}`;
  const props = { class: "more", "aria-expanded": String(open), onclick };
  return [open ? all : few, h("button", props, label)];
}

/**
 * @param {Child} before
 * @param {Child} after
 */
export function transition(before, after) {
  return [h("span", { class: "before" }, before, " → "), h("strong", {}, after)];
}

/** @param {Change[]} changes */
export function changeList(changes) {
  const items = changes.map(({ field, old, new: value }) =>
    h("li", {}, field, " ", h("span", {}, transition(String(old), String(value)))),
  );
  return h("ul", { class: "changes" }, items);
}

/**
 * @param {Props} props
 * @param {[value: string, label: string][]} options
 * @param {string} initial
 */
export function select(props, options, initial) {
  return h(
    "select",
    props,
    options.map(([value, label]) => h("option", { value, selected: value === initial }, label)),
  );
}
