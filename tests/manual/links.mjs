// Follows every relative link of the manual to its file and heading: node links.mjs

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT, pages, readPage } from "./pages.mjs";

/**
 * The anchors that GitHub gives to a page's headings.
 * @param {string} name
 */
function anchorsOf(name) {
  return [...readPage(name).prose.matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

for (const { name, prose } of pages) {
  test(`the links of ${name} resolve`, () => {
    const links = prose.replace(/`[^`]*`/g, "").matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g);
    const broken = [...links].filter(([, path, anchor]) => {
      const target = path ? join(dirname(name), path) : name;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    assert.deepEqual(broken.map(([link]) => link), []);
  });
}

test("the README leads to every page", () => {
  const [readme, ...others] = pages;
  for (const { name } of others) assert(readme.prose.includes(`](${name})`), name);
});
