// Writes the results of `./run bench` into docs/performance.md and its chart.
// usage: node tests/benchmarks/publish.mjs build/bench/results.json...

import { readFileSync, writeFileSync } from "node:fs";

/**
 * @typedef {{ name: string, median: Record<string, number> }} Contender
 * @typedef {{ figure: string, dynpool: number, limit: number, met: boolean, ratio?: number,
 *   versus?: { name: string, value: number } }} Goal
 * @typedef {{ row: string, contenders: Contender[], goals: Goal[] }} Row
 */

const docs = new URL("../../docs/", import.meta.url);

/** @param {number} value */
const digits = (value) => Number(value.toPrecision(3)).toLocaleString("en-US");

/**
 * @param {string} figure
 * @param {number} value
 */
function withUnit(figure, value) {
  if (!["time", "cpu", "median", "p99"].includes(figure)) return digits(value);
  if (value < 999.5) return `${digits(value)} ns`;
  return value < 999.5e3 ? `${digits(value / 1e3)} µs` : `${digits(value / 1e6)} ms`;
}

/** @param {Goal} goal */
function describeGoal({ figure, versus, ratio = 0, limit, met }) {
  const verdict = met ? "" : ", **missed**";
  if (!versus) return `${figure} at most ${withUnit(figure, limit)}${verdict}`;
  const which = figure === "time" ? "" : `${figure}: `;
  const theirs = `${versus.name} at ${withUnit(figure, versus.value)}`;
  return `${which}${digits(ratio)}× ${theirs} (${digits(versus.value / limit)}×${verdict})`;
}

/** @param {Row} row */
function tableLine({ row, contenders, goals }) {
  const figures = Object.entries(contenders.find(({ name }) => name === "dynpool")?.median ?? {})
    .sort(([a], [b]) => Number(b === "time") - Number(a === "time"))
    .map(([name, value]) => `${name === "time" ? "" : `${name} `}${withUnit(name, value)}`);
  return `| \`${row}\` | ${figures.join(", ")} | ${goals.map(describeGoal).join("; ")} |`;
}

/**
 * A group of bars for each `post` row.
 * @param {Row[]} rows
 */
function chart(rows) {
  const [left, width, step, longest] = [130, 520, 17, 600];
  const marks = [];
  let y = 14;
  for (const { row, contenders } of rows.filter((each) => each.row.startsWith("post/"))) {
    marks.push(`<text x="12" y="${(y += 24)}" font-weight="bold">${row}</text>`);
    for (const { name, median } of [...contenders].sort((a, b) => a.median.time - b.median.time)) {
      const length = Math.round((Math.min(median.time, longest) / longest) * width);
      const colour = name === "dynpool" ? "#3451e0" : "#b4bac6";
      y += step;
      marks.push(
        `<text x="${left - 8}" y="${y}" text-anchor="end">${name}</text>`,
        `<rect x="${left}" y="${y - 11}" width="${length}" height="13" fill="${colour}"/>`,
        `<text x="${left + length + 6}" y="${y}">${withUnit("time", median.time)}</text>`,
      );
    }
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="720" height="${y + 14}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="12" y="18">Time for each empty task. Shorter is better; bars are cut at ${longest} ns.</text>
${marks.join("\n")}
</svg>
`;
}

/** @type {Row[]} */
const measured = process.argv.slice(2).flatMap((file) => JSON.parse(readFileSync(file, "utf8")));
// Simulations and fleets have pages of their own.
const rows = measured.filter(({ row }) => !/^(advice|outage|tuner|fleet)\//.test(row));
const table = ["| Row | dynpool | Against (target) |", "|---|---|---|", ...rows.map(tableLine)];
const page = new URL("performance.md", docs);
const results = /(?<=<!-- results -->\n).*(?=<!-- end of results -->)/s;
writeFileSync(page, readFileSync(page, "utf8").replace(results, `${table.join("\n")}\n`));
writeFileSync(new URL("images/performance.svg", docs), chart(rows));
