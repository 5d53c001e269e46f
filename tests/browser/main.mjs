// Tests the console in Chromium: node main.mjs PATH/TO/dynpool-demo

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TOKENS, testAccess } from "./access.mjs";
import { launchBrowser, testerIn } from "./browser.mjs";
import { testChanges } from "./changes.mjs";
import { startDemo } from "./demo.mjs";
import { testFailures } from "./failures.mjs";
import { testIncident } from "./incident.mjs";
import { testPresentation } from "./presentation.mjs";

const program = process.argv[2];
const folder = mkdtempSync(join(tmpdir(), "dynpool-console-"));
const config = join(folder, "config.json");
writeFileSync(config, JSON.stringify({ service: "checkout", tokens: TOKENS }));

const browser = await launchBrowser();
const demo = await startDemo(program, ["--config", config]);
try {
  const test = testerIn(browser);
  // The demo's pool "orders" is in trouble until the incident cures it. The rest edit "emails".
  await testAccess(test, demo);
  await testChanges(test, demo);
  await testPresentation(test, demo);
  await testIncident(test, demo);
  await testFailures(test, program, folder);
} finally {
  await Promise.all([browser.close(), demo.stop()]);
  rmSync(folder, { recursive: true });
}
