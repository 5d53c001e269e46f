// Asks for a token when the server does.

import { asApiError, request } from "../data/api.js";
import { state, update } from "../data/state.js";
import { h } from "../dom.js";
import { sentence } from "../format.js";
import { modal } from "./modal.js";

/** @import {Call} from "../data/api.js" */

/**
 * Resolves with whether the user gave a token that the server knows.
 * @param {string} refusal What was wrong with the last one, if anything.
 */
export function askForToken(refusal) {
  let error = refusal;
  const input = h("input", {
    name: "token",
    type: "password",
    autocomplete: "off",
    required: true,
    maxlength: 1024,
    "aria-describedby": "token-help",
  });
  const body = [
    h("label", { class: "field" }, "Token", input),
    h(
      "p",
      { id: "token-help", class: "hint" },
      "The service's DYNPOOL_TOKEN, or one from its config file. ",
      "It is forgotten when you close or reload this tab.",
    ),
  ];
  return modal(
    "narrow",
    () => ({ title: "Enter a token", body, error, cancel: "Cancel", confirm: "Continue" }),
    async (form) => {
      const token = String(form.get("token")).trim();
      try {
        await request({ path: "alerts" }, token);
        update({ token });
        return true;
      } catch (caught) {
        error = sentence(asApiError(caught).message);
        return false;
      }
    },
  );
}

/**
 * A request on the user's behalf. Resolves with null if it needs a token and the user gives none.
 * @param {Call} call
 */
export async function send(call) {
  for (;;) {
    const { token } = state;
    try {
      return await request(call, token);
    } catch (caught) {
      const { status, message } = asApiError(caught);
      // A 403 without a token comes from a server that has none.
      if (status !== 401 && !(status === 403 && token)) throw caught;
      if (!(await askForToken(token && sentence(message)))) return null;
    }
  }
}
