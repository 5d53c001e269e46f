// The pages of the manual, split into prose and code.

import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FENCED = /^```(\w*)\n(.*?)^```$/gms;

/** @param {string} name From the root of the checkout. */
export function readPage(name) {
  const text = readFileSync(join(ROOT, name), "utf8");
  const blocks = [...text.matchAll(FENCED)].map(([, language, code]) => ({ language, code }));
  return { name, blocks, prose: text.replace(FENCED, "") };
}

export const pages = ["README.md", "CHANGELOG.md"]
  .concat(readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`))
  .filter((name) => name.endsWith(".md"))
  .map(readPage);

/** A new folder that lasts as long as this process. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "dynpool-manual-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}
