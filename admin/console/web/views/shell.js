// What surrounds every page, and what takes its place when there is no data for it.

import { enterToken, forgetToken } from "../actions.js";
import { update } from "../data/state.js";
import { h } from "../dom.js";
import { moment, sentence } from "../format.js";
import { switchTheme } from "../theme.js";
import { icon } from "./icons.js";
import { overviewPage } from "./overview.js";
import { blankSlate, iconButton, notice } from "./parts.js";
import { poolPage } from "./pool.js";

/** @import {ApiError} from "../data/api.js" */
/** @import {State, Toast} from "../data/state.js" */

/** @param {State} state */
export function title({ poolName, service, alerts, failure }) {
  const firing = alerts.filter((alert) => alert.state === "firing").length;
  const names = [poolName, service, "dynpool"].filter(Boolean).join(" · ");
  return firing > 0 && !failure ? `(${firing}) ${names}` : names;
}

/** @param {State} state */
export function shell(state) {
  const { failure, overview, detail, toast } = state;
  const data = detail ? poolPage(detail, state) : overview && overviewPage(overview, state);
  // An outage is when the last figures matter most, so they stay, marked as old.
  const stale = data && failure && isOutage(failure);
  const page = failure && !stale ? failurePage(failure, state) : data;
  return [
    topBar(state),
    h("div", { class: "banner", role: "alert" }, stale && outageNotice(failure, state)),
    h(
      "main",
      { key: state.poolName ?? "", tabindex: -1, "data-stale": Boolean(stale) },
      page ?? h("p", { class: "loading" }, "Loading…"),
    ),
    h("div", { class: "toasts", role: "status" }, toast && toastView(toast)),
  ];
}

/** @param {ApiError} failure */
const isOutage = ({ status }) => ![401, 403, 404].includes(status);

/** @param {State} state */
function topBar({ service, instance, token, failure, refreshedAt }) {
  const [tone, label] = failure && isOutage(failure) ? ["bad", "Disconnected"] : ["good", "Live"];
  return h(
    "header",
    { class: "top-bar" },
    h(
      "a",
      { class: "brand", href: "#/" },
      h("img", { src: "console/icon.svg", alt: "" }),
      "dynpool",
    ),
    h("span", { class: "identity" }, h("strong", {}, service), " ", instance),
    (failure ? isOutage(failure) : refreshedAt > 0) &&
      h("span", { class: `connection ${tone}` }, label),
    token && iconButton("lock", "Forget the token", forgetToken),
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
}

/**
 * @param {ApiError} failure
 * @param {State} state
 */
function outageNotice({ message }, { refreshedAt }) {
  const age = `These figures are from ${moment(refreshedAt)}.`;
  return notice("bad", h("strong", {}, sentence(message)), ` ${age} Trying again…`);
}

/**
 * @param {ApiError} failure
 * @param {State} state
 */
function failurePage({ status, message }, { token }) {
  const enter = h("button", { class: "primary", onclick: enterToken }, "Enter a token");
  switch (status) {
    case 401:
      return blankSlate("lock", "A token is needed", "From here, reading needs one too.", enter);
    case 403:
      return blankSlate("lock", "Not allowed", sentence(message), token && enter);
    case 404:
      return blankSlate("plain", "Not found", sentence(message), allPoolsLink());
    default:
      return blankSlate("bad", "No data", `${sentence(message)} Trying again…`);
  }
}

const allPoolsLink = () => h("a", { class: "button", href: "#/" }, "See all pools");

/** @param {Toast} toast */
function toastView({ tone, text }) {
  const dismiss = iconButton("close", "Dismiss", () => update({ toast: null }));
  return h("div", { class: `toast ${tone}` }, icon(tone), h("p", {}, text), dismiss);
}
