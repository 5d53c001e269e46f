// The frame of every dialog. The browser's <dialog> holds the focus, and gives it back.

import { h, render } from "../dom.js";
import { notice } from "../views/parts.js";

/** @import {Child} from "../dom.js" */

/**
 * @typedef {object} Content
 * @property {string} title
 * @property {Child[]} body
 * @property {string} error Shown above the buttons, unless it is empty.
 * @property {string} cancel
 * @property {string} confirm
 */

/**
 * Opens a dialog and resolves when it closes, with whether its job was done.
 * @param {"narrow" | "medium" | "wide"} width
 * @param {(form: FormData) => Content} content Called again after each input and each attempt.
 * @param {(form: FormData) => Promise<boolean>} attempt Does the job; false keeps the dialog open.
 * @returns {Promise<boolean>}
 */
export function modal(width, content, attempt) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const entries = () => new FormData(dialog.querySelector("form") ?? undefined);
  let working = false;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (working) return;
    working = true;
    draw();
    const done = await attempt(entries()).finally(() => (working = false));
    if (done) return dialog.close("done");
    draw();
    const invalid = dialog.querySelector("[aria-invalid=true]");
    for (const fold of dialog.querySelectorAll("details")) fold.open ||= fold.contains(invalid);
    if (invalid instanceof HTMLElement) invalid.focus();
  }

  function draw() {
    const { title, body, error, cancel, confirm } = content(entries());
    dialog.ariaLabel = title;
    render(dialog, [
      h(
        "form",
        { onsubmit, oninput: draw, "aria-busy": String(working) },
        h("h2", {}, title),
        h("div", { class: "dialog-body" }, body),
        h("div", { class: "dialog-error", role: "alert" }, error && notice("bad", error)),
        h(
          "footer",
          {},
          // A request that has been sent cannot be called back.
          h("button", { type: "button", disabled: working, onclick: () => dialog.close() }, cancel),
          h("button", { class: "primary" }, confirm),
        ),
      ),
    ]);
  }

  dialog.className = width;
  // The Enter that asked for a preview must not, held down, also apply it.
  dialog.onkeydown = ({ key, repeat }) => !(key === "Enter" && repeat);
  dialog.oncancel = () => !working;
  draw();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    };
  });
}
