// Writes the dashboards' JSON. With --check, fails if what is there differs.

import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";

import { overview } from "./overview.mjs";
import { poolInDepth } from "./pool.mjs";

const { values: options } = parseArgs({ options: { check: { type: "boolean" } } });

for (const dashboard of [overview, poolInDepth]) {
  const file = new URL(`../grafana/${dashboard.uid}.json`, import.meta.url);
  const json = `${JSON.stringify(dashboard, null, 2)}\n`;
  if (!options.check) {
    writeFileSync(file, json);
  } else if (readFileSync(file, "utf8") !== json) {
    console.error(`${dashboard.uid}.json is out of date: run node dashboards/src/generate.mjs`);
    process.exitCode = 1;
  }
}
