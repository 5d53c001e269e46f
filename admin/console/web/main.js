// Starts the console. Polling and the user's actions update the state, and the state is drawn.

import { refresh } from "./data/poll.js";
import { onUpdate, state, visit } from "./data/state.js";
import { render } from "./dom.js";
import { restoreTheme } from "./theme.js";
import { shell, title } from "./views/shell.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));

function followAddress() {
  visit(/^#\/pools\/([\w.-]+)$/.exec(location.hash)?.[1] ?? null);
  refresh();
}

restoreTheme();
onUpdate(() => {
  document.title = title(state);
  render(app, shell(state));
});
addEventListener("hashchange", () => {
  followAddress();
  scrollTo(0, 0);
  app.querySelector("main")?.focus({ preventScroll: true });
});
document.addEventListener("visibilitychange", refresh);
followAddress();
