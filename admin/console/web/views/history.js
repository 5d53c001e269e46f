// Who changed what, when and why, with a way back to each version.

import { rollBack } from "../actions.js";
import { h } from "../dom.js";
import { moment } from "../format.js";
import { changeList, nothing, panel, shorten, tag } from "./parts.js";

/** @import {Detail} from "../data/state.js" */
/** @import {ChangeRecord, Pool} from "../data/types.js" */

/** @param {Detail} detail */
export function historyPanel({ pool, history }) {
  const [shown, more] = shorten("versions", history, history.slice(0, 5));
  const rows = shown.map((record) => row(pool, record));
  return panel(
    "History",
    null,
    rows.length > 0 ? h("ol", { class: "rows" }, rows) : nothing("Nothing has changed yet."),
    more,
  );
}

/**
 * @param {Pool} pool
 * @param {ChangeRecord} record
 */
function row(pool, { version, time, origin, actor, reason, note, changes }) {
  const label = `Roll back to version ${version}`;
  const onclick = () => rollBack(pool, version);
  return h(
    "li",
    { key: version },
    h("span", { class: "version" }, `v${version}`),
    h(
      "div",
      {},
      h(
        "p",
        { class: "row-title" },
        h("strong", {}, actor),
        origin !== actor && tag(origin),
        h("time", { class: "hint", datetime: time, title: time }, moment(time)),
      ),
      reason && h("p", { class: "summary" }, reason),
      changeList(changes),
      note && h("p", { class: "hint" }, note),
    ),
    version === pool.version
      ? tag("current", "good")
      : h("button", { class: "small", "aria-label": label, onclick }, "Roll back"),
  );
}
