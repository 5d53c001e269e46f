// The alerts that are pending or firing, and the silences in force.

import { SILENCE_LENGTH, setSilence } from "../actions.js";
import { h } from "../dom.js";
import { moment } from "../format.js";
import { icon } from "./icons.js";
import { nothing, panel } from "./parts.js";

/** @import {Alert, Silence} from "../data/types.js" */

/** @param {Alert | Silence} subject */
const keyOf = ({ pool, name }) => `${name} of ${pool}`;

/**
 * @param {Alert[]} alerts
 * @param {Silence[]} silences
 * @param {{namePools: boolean}} options
 */
export function alertsPanel(alerts, silences, { namePools }) {
  const silenceOf = new Map(silences.map((silence) => [keyOf(silence), silence]));
  const raised = new Set(alerts.map(keyOf));
  const rows = [
    ...alerts.map((alert) => row(alert, silenceOf.get(keyOf(alert)), namePools)),
    ...silences.filter((one) => !raised.has(keyOf(one))).map((one) => row(one, one, namePools)),
  ];
  return panel(
    "Alerts",
    null,
    rows.length > 0 ? h("ul", { class: "rows" }, rows) : nothing("No alert is firing or pending."),
  );
}

/**
 * @param {Alert | Silence} subject A silence, if its alert is quiet.
 * @param {Silence | undefined} silence
 * @param {boolean} namePool
 */
function row(subject, silence, namePool) {
  const alert = "state" in subject && subject;
  const tone = !alert ? "plain" : alert.state === "firing" ? "bad" : "warn";
  const action = silence ? "End silence" : `Silence ${SILENCE_LENGTH}`;
  const onclick = () => setSilence(subject, !silence);
  return h(
    "li",
    { key: keyOf(subject), class: tone },
    icon(tone),
    h(
      "div",
      {},
      h(
        "p",
        { class: "row-title" },
        h("strong", {}, subject.name),
        namePool && h("a", { href: `#/pools/${subject.pool}` }, subject.pool),
        alert && h("span", { class: "hint" }, `${alert.state} since ${moment(alert.since)}`),
      ),
      alert && h("p", { class: "summary" }, alert.summary),
      silence &&
        h(
          "p",
          { class: "hint" },
          `Silenced until ${moment(silence.until)}`,
          silence.reason && `: ${silence.reason}`,
        ),
    ),
    h("button", { class: "small", "aria-label": `${action}: ${keyOf(subject)}`, onclick }, action),
  );
}
