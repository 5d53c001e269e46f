// The form for a pool's settings. Its fields, their types and their help come from the API's
// schema, and only the server judges what is valid.

import { asApiError } from "../data/api.js";
import { flatten, parseLike } from "../data/settings.js";
import { h } from "../dom.js";
import { sentence } from "../format.js";
import { select } from "../views/parts.js";
import { modal } from "./modal.js";
import { review } from "./review.js";

/** @import {Schema} from "../data/settings.js" */
/** @import {Pool, Settings, Value} from "../data/types.js" */
/** @import {View} from "../dom.js" */

/** @typedef {Record<string, Value | null>} Patch Null takes an override away. */

/**
 * @typedef {object} Form
 * @property {Record<string, Value>} initial
 * @property {Pool["overrides"]} overrides
 * @property {Patch} patch
 * @property {string} invalid The setting that the server has refused, if any.
 */

/**
 * @param {Pool} pool
 * @param {Schema} schema
 * @param {Settings} draft
 */
export function openEditor(pool, schema, draft) {
  const current = flatten(pool.settings);
  const initial = { ...current, ...flatten(draft) };
  let error = "";
  let invalid = "";

  /** @param {FormData} entries */
  const content = (entries) => {
    const patch = patchOf(entries, current, initial);
    return {
      title: `Edit ${pool.name}`,
      body: group(schema, "", { initial, overrides: pool.overrides, patch, invalid }),
      error,
      cancel: "Cancel",
      confirm: "Preview",
    };
  };
  return modal("wide", content, async (entries) => {
    const body = patchOf(entries, current, initial);
    const isEmpty = Object.keys(body).length === 0;
    error = isEmpty ? "Change a setting first." : "";
    invalid = "";
    if (isEmpty) return false;
    const call = { method: "PATCH", path: `pools/${pool.name}`, body };
    return review({ title: `Review the change to ${pool.name}`, call }).catch((caught) => {
      const refusal = asApiError(caught);
      error = sentence(refusal.message);
      invalid = refusal.field ?? "";
      return false;
    });
  });
}

/**
 * Only what the user changed, so that no other setting becomes an override.
 * @param {FormData} entries
 * @param {Record<string, Value>} current
 * @param {Record<string, Value>} initial
 */
function patchOf(entries, current, initial) {
  /** @type {Patch} */
  const patch = {};
  for (const [name, old] of Object.entries(current)) {
    const value = parseLike(String(entries.get(name) ?? initial[name]).trim(), old);
    if (entries.has(`remove ${name}`)) patch[name] = null;
    else if (value !== old) patch[name] = value;
  }
  return patch;
}

/**
 * A group's own settings, and then each group within it, folded.
 * @param {Schema} schema
 * @param {string} prefix
 * @param {Form} form
 * @returns {View[]}
 */
function group({ properties = {} }, prefix, form) {
  const members = Object.entries(properties);
  const fields = members
    .filter(([, member]) => !member.properties)
    .map(([key, member]) => field(prefix + key, key, member, form));
  const groups = members
    .filter(([, member]) => member.properties)
    .map(([key, member]) => {
      const inner = `${prefix}${key}.`;
      const edited = Object.keys(form.patch).some((name) => name.startsWith(inner));
      return h(
        "details",
        { "data-edited": edited },
        h("summary", {}, key),
        group(member, inner, form),
      );
    });
  return [h("div", { class: "fields" }, fields), ...groups];
}

/**
 * @param {string} name
 * @param {string} label
 * @param {Schema} schema
 * @param {Form} form
 */
function field(name, label, schema, { initial, overrides, patch, invalid }) {
  const value = String(initial[name]);
  const props = {
    id: `setting-${name}`,
    name,
    inert: patch[name] === null,
    "aria-label": name,
    "aria-describedby": `help-${name}`,
    "aria-invalid": String(name === invalid),
  };
  const choices = schema.type === "boolean" ? ["true", "false"] : schema.enum;
  const inputmode = { integer: "numeric", number: "decimal" }[schema.type];
  return h(
    "div",
    { class: "field", "data-edited": name in patch },
    h("label", { for: props.id }, label),
    choices
      ? select(
          props,
          choices.map((choice) => [choice, choice]),
          value,
        )
      : h("input", { ...props, value, inputmode, autocomplete: "off", spellcheck: "false" }),
    h("p", { id: `help-${name}`, class: "hint" }, schema.description),
    name in overrides &&
      h(
        "label",
        { class: "check" },
        h("input", {
          type: "checkbox",
          name: `remove ${name}`,
          "aria-label": `Remove override of ${name}`,
        }),
        "Remove override",
      ),
  );
}
