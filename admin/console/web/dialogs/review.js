// Every change of settings passes through here: a dry run, the user's terms, and then the change
// itself, on condition that the pool is still the one that was previewed.

import { asApiError } from "../data/api.js";
import { announce } from "../data/state.js";
import { h } from "../dom.js";
import { sentence } from "../format.js";
import { changeList, notice, select } from "../views/parts.js";
import { modal } from "./modal.js";
import { send } from "./token.js";

/** @import {ApiError, Call} from "../data/api.js" */
/** @import {ChangedPool} from "../data/types.js" */

/** @typedef {{title: string, call: Call, reason?: string}} Proposal */

export const DEFAULT_GUARD = "30s";

const STALE = 412;
const NOT_STORED = 507;

/** @type {[string, string][]} */
const GUARDS = [
  ["10s", "Watch for 10s"],
  [DEFAULT_GUARD, `Watch for ${DEFAULT_GUARD}`],
  ["2m", "Watch for 2m"],
  ["10m", "Watch for 10m"],
  ["", "No guard"],
];

/** @type {[string, string][]} */
const LIFETIMES = [
  ["", "Until changed"],
  ["10m", "For 10m"],
  ["1h", "For 1h"],
  ["8h", "For 8h"],
  ["1d", "For 1d"],
];

/**
 * Applies a proposal under the default guard. If that needs a decision, it comes up for review.
 * @param {Proposal} proposal
 * @param {string} etag
 */
export async function applyAtOnce(proposal, etag) {
  try {
    await apply(proposal.call, etag, { guard: DEFAULT_GUARD, reason: proposal.reason ?? "" });
  } catch (caught) {
    const refusal = asApiError(caught);
    if (refusal.status !== STALE && refusal.status !== NOT_STORED) throw refusal;
    await review(proposal, refusal);
  }
}

/**
 * Resolves with whether the change was made. Throws if the dry run is refused.
 * @param {Proposal} proposal
 * @param {ApiError} [refusal] Of an earlier attempt.
 */
export async function review({ title, call, reason = "" }, refusal) {
  const dryRun = () => send({ ...call, query: { dryRun: "true" } });
  const first = await dryRun();
  if (!first) return false;
  let preview = first;
  const skipsStateFile = () => refusal?.status === NOT_STORED;

  const content = () => ({
    title,
    body: [outcome(preview.body), terms(reason)],
    error: refusal ? explain(refusal) : "",
    cancel: "Back",
    confirm: skipsStateFile() ? "Apply without saving" : "Apply",
  });
  return modal("medium", content, async (form) => {
    const query = Object.fromEntries([...form].map(([name, value]) => [name, String(value)]));
    if (skipsStateFile()) query.persist = "false";
    try {
      return await apply(call, preview.etag, query);
    } catch (caught) {
      refusal = asApiError(caught);
    }
    try {
      if (refusal.status === STALE) preview = (await dryRun()) ?? preview;
    } catch (caught) {
      refusal = asApiError(caught);
    }
    return false;
  });
}

/**
 * @param {Call} call
 * @param {string} ifMatch
 * @param {Record<string, string>} query
 */
async function apply(call, ifMatch, query) {
  const reply = await send({ ...call, ifMatch, query });
  if (!reply) return false;
  const { name, version, persisted } = /** @type {ChangedPool} */ (reply.body);
  const fate = persisted ? "It is saved." : "It will not survive a restart.";
  announce({ tone: "good", text: `Applied to ${name} as version ${version}. ${fate}` });
  return true;
}

/** @param {ApiError} refusal */
function explain({ status, message }) {
  if (status !== STALE) return sentence(message);
  return "The pool changed in the meantime, so nothing was applied. Check this new preview.";
}

/** @param {ChangedPool} pool */
function outcome({ changes, warnings }) {
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "preview" },
      changes.length > 0 ? changeList(changes) : "No setting would get another value.",
    ),
    warnings.map(({ message }) => notice("warn", sentence(message))),
  );
}

/**
 * The names of these inputs are the API's parameters.
 * @param {string} reason
 */
function terms(reason) {
  const why = { name: "reason", value: reason, autocomplete: "off", autofocus: true };
  return h(
    "div",
    { class: "fields terms" },
    h("label", { class: "field" }, "Guard", select({ name: "guard" }, GUARDS, DEFAULT_GUARD)),
    h("label", { class: "field" }, "Keep", select({ name: "for" }, LIFETIMES, "")),
    h("p", { class: "hint whole-row" }, "A guard reverts the change if it makes things worse."),
    h(
      "label",
      { class: "field whole-row" },
      "Reason",
      h("input", { ...why, placeholder: "Optional, for the history" }),
    ),
  );
}
