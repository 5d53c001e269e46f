// Settings by their dotted names. Which there are, and of what type, only the server knows.

/** @import {Settings, Value} from "./types.js" */

/**
 * A setting, or with `properties` a group of them, as the API's OpenAPI document describes it.
 * @typedef {object} Schema
 * @property {string} type
 * @property {string} [description]
 * @property {string[]} [enum]
 * @property {Record<string, Schema>} [properties]
 */

/**
 * @param {Settings} settings
 * @returns {Record<string, Value>}
 */
export function flatten(settings, prefix = "") {
  return Object.fromEntries(
    Object.entries(settings).flatMap(([key, value]) =>
      typeof value === "object"
        ? Object.entries(flatten(value, `${prefix}${key}.`))
        : [[prefix + key, value]],
    ),
  );
}

/**
 * What the user typed, as the type of the setting that it is for. Text that does not fit stays
 * text, and the server says what is wrong with it.
 * @param {string} text
 * @param {Value} current
 * @returns {Value}
 */
export function parseLike(text, current) {
  if (typeof current === "boolean") return text === "true";
  return typeof current === "number" && /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}
