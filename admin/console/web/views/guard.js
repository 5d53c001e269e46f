// A guarded change: its trial, and then its verdict.

import { update } from "../data/state.js";
import { h } from "../dom.js";
import { NONE, rate, seconds } from "../format.js";
import { icon } from "./icons.js";
import { bar, figures, iconButton, transition } from "./parts.js";

/** @import {Guard, Observation, Pool} from "../data/types.js" */

const STAGES = {
  running: { tone: "info", words: "is on trial" },
  kept: { tone: "good", words: "was kept" },
  inconclusive: { tone: "warn", words: "stays, but the trial was inconclusive" },
  reverted: { tone: "bad", words: "was reverted" },
};

/**
 * @param {Pool} pool
 * @param {number} dismissed
 */
export function guardPanel({ guard }, dismissed) {
  if (!guard || (guard.version === dismissed && guard.state !== "running")) return null;
  const { tone, words } = STAGES[guard.state];
  const running = guard.state === "running";
  const dismiss = () => update({ dismissedGuard: guard.version });
  return h(
    "section",
    { class: `guard ${tone}`, "aria-label": "Guard" },
    icon("shield"),
    h(
      "div",
      {},
      h("h2", { "aria-live": "polite" }, `Version ${guard.version} ${words}`),
      h(
        "p",
        {},
        running
          ? `${guard.remaining} left. It is reverted if it makes things worse.`
          : guard.explanation,
      ),
    ),
    comparison(guard),
    running
      ? bar("Trial", guard.progress, "progressbar")
      : iconButton("close", "Dismiss the verdict", dismiss),
  );
}

/** @param {Guard} guard */
function comparison({ before, after }) {
  /** @param {(seen: Observation) => string} read */
  const compare = (read) => {
    const [old, now] = [before, after].map((seen) => (seen.seconds > 0 ? read(seen) : NONE));
    return transition(old, now);
  };
  return figures([
    ["Rejected", compare((seen) => rate(seen.rejectedPerSecond))],
    ["Mean wait", compare((seen) => seconds(seen.meanWaitSeconds))],
    ["Completed", compare((seen) => rate(seen.completedPerSecond))],
  ]);
}
