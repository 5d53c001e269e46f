// What the buttons do.

import { asApiError } from "./data/api.js";
import { refresh } from "./data/poll.js";
import { announce, update } from "./data/state.js";
import { openEditor } from "./dialogs/editor.js";
import { applyAtOnce, review } from "./dialogs/review.js";
import { askForToken, send } from "./dialogs/token.js";
import { heading } from "./format.js";

/** @import {Detail} from "./data/state.js" */
/** @import {Pool, Settings} from "./data/types.js" */

export const SILENCE_LENGTH = "1h";

let busy = false;

/**
 * Runs one action at a time, so that a double click is one change, and reports its failure.
 * @param {() => Promise<unknown>} action
 */
async function perform(action) {
  if (busy) return;
  busy = true;
  try {
    await action();
  } catch (error) {
    announce({ tone: "bad", text: `That failed: ${asApiError(error).message}.` });
  } finally {
    // Until the page shows the outcome, its buttons are those of the time before.
    await refresh().finally(() => (busy = false));
  }
}

export const enterToken = () => perform(() => askForToken(""));

export function forgetToken() {
  update({ token: "" });
  refresh();
}

/**
 * @param {Pool} pool
 * @param {Settings} [draft] Values to start from, in place of the pool's.
 */
export function editSettings(pool, draft = {}) {
  return perform(async () => {
    const openapi = await send({ path: "openapi.json" });
    if (openapi) await openEditor(pool, openapi.body.components.schemas.Settings, draft);
  });
}

/** @param {Detail} detail */
export function applyAdvice({ pool, etag, advice }) {
  const call = { method: "PATCH", path: `pools/${pool.name}`, body: advice.change };
  const reason = `Advice: ${heading(advice.diagnosis)}`;
  return perform(() => applyAtOnce({ title: `Apply advice to ${pool.name}`, call, reason }, etag));
}

/**
 * @param {Pool} pool
 * @param {number} version
 */
export function rollBack(pool, version) {
  const call = { method: "POST", path: `pools/${pool.name}/rollback`, body: { version } };
  return perform(() => review({ title: `Roll ${pool.name} back to version ${version}`, call }));
}

/**
 * @param {{name: string, pool: string}} alert
 * @param {boolean} silent
 */
export function setSilence({ name, pool }, silent) {
  const query = { alert: name, for: silent ? SILENCE_LENGTH : "" };
  const method = silent ? "POST" : "DELETE";
  return perform(() => send({ method, path: `pools/${pool}/silence`, query }));
}
