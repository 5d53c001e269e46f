// Has dynpoolctl check every config file that the manual shows: node configs.mjs FOLDER/OF/PROGRAMS

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pages, scratchFolder } from "./pages.mjs";

/** By its first key. A reply's "alerts" is a list. */
const CONFIG = /^\s*\{\s*"(?:(?:service|defaults|pools|fleet|tokens)"|alerts":\s*\{)/;
const folder = scratchFolder();

/** @param {string} config */
function check(config) {
  /** @type {Record<string, string>} */
  const env = {};
  // Each secret gets a value of its own, which will do for an address as well as for a token.
  /** @param {string} name */
  const secret = (name) => `http://127.0.0.1/${name}`;
  for (const [, name] of config.matchAll(/"env": "(\w+)"/g)) env[name] = secret(name);
  const local = config.replace(/\/run\/secrets\/([\w-]+)/g, (_, name) => {
    writeFileSync(join(folder, name), secret(name));
    return join(folder, name);
  });
  const file = join(folder, "config.json");
  writeFileSync(file, local);
  execFileSync(join(process.argv[2], "dynpoolctl"), ["check-config", file], { env });
}

const configs = pages
  .flatMap(({ name, blocks }) =>
    // A ConfigMap ends with the file.
    blocks.map(({ code }) => ({ name, config: code.split("dynpool.json: |").at(-1) ?? "" })),
  )
  .filter(({ config }) => CONFIG.test(config));

assert.notEqual(configs.length, 0);
for (const { name, config } of configs) {
  test(`a config file of ${name} is valid`, () => check(config));
}
