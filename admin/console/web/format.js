// Numbers, times and names as the console writes them.

const whole = new Intl.NumberFormat("en");
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const small = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** Stands for a figure that there is none of. */
export const NONE = "–";

/** @param {number} value */
export const count = (value) => whole.format(value);

/**
 * At most three digits: "0.07", "12.5", "1.2K".
 * @param {number} value
 */
export const amount = (value) => (value < 1 ? small : brief).format(value);

/** @param {number} value */
export const rate = (value) => `${amount(value)}/s`;

/**
 * @param {number} value
 * @param {string} noun
 */
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @type {[from: number, size: number, symbol: string][]} */
const TIME_UNITS = [
  [7200, 3600, "h"],
  [1000, 60, "min"],
  [0.9995, 1, "s"],
  [0.9995e-3, 1e-3, "ms"],
];

/** @param {number} value */
export function seconds(value) {
  if (value === 0) return "0";
  const [, size, symbol] = TIME_UNITS.find(([from]) => value >= from) ?? [0, 1e-6, "µs"];
  return `${amount(value / size)} ${symbol}`;
}

/**
 * The time of day in the browser's zone: "03:12:09".
 * @param {string | number} time
 */
export const clock = (time) => new Date(time).toTimeString().slice(0, 8);

/**
 * As clock(), with the date unless that is today.
 * @param {string | number} time
 */
export function moment(time) {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return clock(time);
  return `${date.toLocaleDateString("en", { month: "short", day: "numeric" })}, ${clock(time)}`;
}

/**
 * "too_few_threads" as "Too few threads".
 * @param {string} name
 */
export function heading(name) {
  const words = name.replaceAll("_", " ").replace("cpu", "CPU");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * The server's message as a sentence. One that starts with a setting's name keeps its spelling.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^(the|this|no|nothing|there|a)\b/, heading).replace(/(?<![.?])$/, ".");
}
