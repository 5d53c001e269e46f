// A pool that is not there, a state file that cannot be written, and a service that goes away.

import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, giveToken, region, shows } from "./browser.mjs";
import { startDemo } from "./demo.mjs";

/**
 * @param {import("./browser.mjs").Tester} test
 * @param {string} program
 * @param {string} folder
 */
export async function testFailures(test, program, folder) {
  const volume = join(folder, "volume");
  mkdirSync(volume);
  let demo = await startDemo(program, ["--state-file", join(volume, "state.json")]);

  await test("an unknown pool says so, and leads back", async (page) => {
    await page.goto(`${demo.url}/#/pools/nowhere`);
    await shows(page.getByRole("main"), /Not found.*nowhere/);
    await page.getByRole("link", { name: "See all pools" }).click();
    await shows(page.getByRole("main"), "2 pools");
  });

  await test("a change that cannot be saved can be applied anyway", async (page) => {
    rmSync(volume, { recursive: true });
    writeFileSync(volume, "a file where the folder was");
    await page.goto(`${demo.url}/#/pools/emails`);
    await button(page, "Edit settings").click();
    await page.getByLabel("maxPoolSize", { exact: true }).fill("9");
    await button(page, "Preview").click();
    await giveToken(page);
    await button(page, "Apply").click();
    await shows(page.getByRole("alert"), "the state file cannot be written");
    assert.equal((await demo.api("pools/emails")).settings.maxPoolSize, 4);
    await button(page, "Apply without saving").click();
    await shows(page.getByRole("status"), "It will not survive a restart.");
    await shows(region(page, "Settings").getByRole("row"), /maxPoolSize9not saved/);
  });

  await test("an outage keeps the last figures, marked as old, until it ends", async (page) => {
    await page.goto(`${demo.url}/#/pools/emails`);
    await shows(page.getByRole("banner"), "Live");
    await demo.stop();
    await shows(page.getByRole("banner"), "Disconnected");
    await shows(page.getByRole("alert"), /did not answer\. These figures are from \d\d:/);
    await shows(page.locator("main[data-stale]"), "maxPoolSize");
    await page.getByRole("link", { name: "All pools" }).click();
    await shows(page.getByRole("main"), "No data");

    demo = await startDemo(program, [], new URL(demo.url).port);
    await shows(page.getByRole("banner"), "Live");
    await shows(page.locator("main:not([data-stale])"), "2 pools");
  });

  await demo.stop();
}
