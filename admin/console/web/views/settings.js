// The settings in force, and where each comes from.

import { flatten } from "../data/settings.js";
import { h } from "../dom.js";
import { sentence } from "../format.js";
import { notice, panel, shorten, table, tag } from "./parts.js";

/** @import {Pool} from "../data/types.js" */

/** @param {Pool} pool */
export function settingsPanel(pool) {
  const all = Object.entries(flatten(pool.settings));
  const notable = all.filter(([name]) => !name.includes(".") || pool.origins[name] !== "code");
  const [shown, more] = shorten("settings", all, notable);
  const rows = shown.map(([name, value]) => [name, String(value), origin(pool, name)]);
  const warnings = pool.warnings.map(({ message }) => notice("warn", sentence(message)));
  return panel(
    "Settings",
    `Version ${pool.version}`,
    warnings.length > 0 && h("div", { class: "stack warnings" }, warnings),
    table("Settings", ["Setting", "Value", "From"], rows),
    more,
  );
}

/**
 * @param {Pool} pool
 * @param {string} name
 */
function origin({ origins, overrides, yields }, name) {
  const override = overrides[name];
  const remarks = [
    yields[name] && `yields to ${yields[name]}`,
    override?.expiresIn && `ends in ${override.expiresIn}`,
    override && !override.persisted && "not saved",
  ];
  return h(
    "span",
    { class: "origin" },
    h("span", { class: "hint" }, remarks.filter(Boolean).join(", ")),
    tag(origins[name], override ? "info" : "plain"),
  );
}
