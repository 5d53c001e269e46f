// The edit form, its preview, and rollback.

import assert from "node:assert/strict";
import { button, dialog, editReplies, giveToken, region, shows } from "./browser.mjs";
import { ADMIN_TOKEN } from "./demo.mjs";

/** @import {Page} from "playwright-core" */

/**
 * @param {Page} page
 * @param {string} name
 */
const setting = (page, name) => dialog(page, "Edit emails").getByLabel(name, { exact: true });

/**
 * @param {import("./browser.mjs").Tester} test
 * @param {import("./demo.mjs").Demo} demo
 */
export async function testChanges(test, demo) {
  const pool = () => demo.api("pools/emails");
  /** @param {Page} page */
  async function openEditor(page) {
    await page.goto(`${demo.url}/#/pools/emails`);
    await button(page, "Edit settings").click();
    await dialog(page, "Edit emails").waitFor();
  }

  await test("the form has every setting of the schema, even one it has never met", async (page) => {
    await editReplies(page, "openapi.json", ({ components }) => {
      const mood = { type: "string", enum: ["calm", "eager"], description: "Made up." };
      components.schemas.Settings.properties.mood = mood;
    });
    await editReplies(page, "pools/emails", ({ settings }) => (settings.mood = "eager"));
    await openEditor(page);
    const fields = page.locator("dialog :is(input:not([type=checkbox]), select)");
    const names = await fields.evaluateAll((all) => all.map((field) => field.name));
    assert.deepEqual(names.sort(), [...Object.keys((await pool()).origins), "mood"].sort());
    assert.equal(await setting(page, "mood").inputValue(), "eager");
    await shows(dialog(page, "Edit emails"), "Made up.");
  });

  await test("an edit by keyboard is previewed, and is guarded by default", async (page) => {
    /** @param {import("playwright-core").Locator} target */
    async function tabTo(target) {
      await target.waitFor();
      for (let left = 30; !(await target.evaluate((it) => it.matches(":focus"))); --left) {
        assert(left > 0, "Tab does not reach it");
        await page.keyboard.press("Tab");
      }
    }
    const before = await pool();
    await page.goto(demo.url);
    const card = page.getByRole("article", { name: "emails" }).getByRole("link");
    for (const target of [card, button(page, "Edit settings")]) {
      await tabTo(target);
      await page.keyboard.press("Enter");
    }
    await tabTo(setting(page, "queueCapacity"));
    await page.keyboard.type("20000\n");
    await dialog(page, "Enter a token").waitFor();
    await page.keyboard.type(ADMIN_TOKEN);
    await page.keyboard.down("Enter");
    const review = dialog(page, "Review the change");
    await shows(review, "queueCapacity 100 → 20000");
    await shows(review.locator(".warn"), "maxPoolSize");
    await page.keyboard.down("Enter"); // Still held, so it repeats.
    await page.keyboard.up("Enter");
    assert.equal((await pool()).version, before.version);

    await page.keyboard.type("a sale & more\n");
    await shows(region(page, "Guard"), "is on trial");
    const [latest] = (await demo.api("pools/emails/history")).history;
    assert.deepEqual(latest.changes, [{ field: "queueCapacity", old: 100, new: 20000 }]);
    assert.equal(latest.reason, "a sale & more");
    const { guard, overrides } = await pool();
    assert.equal(guard.duration, "30s");
    assert.deepEqual(Object.keys(overrides), ["queueCapacity", ...Object.keys(before.overrides)]);
    await shows(page.locator(":focus"), /^Edit settings$/);
  });

  await test("a refused value is pointed out, even in a folded group", async (page) => {
    const { version } = await pool();
    await openEditor(page);
    await button(page, "Preview").click();
    await shows(page.getByRole("alert"), "Change a setting first.");
    await page.locator("summary", { hasText: "autoTune" }).click();
    await setting(page, "autoTune.maxThreads").fill("1,000");
    await page.locator("summary", { hasText: "autoTune" }).click();
    await button(page, "Preview").click();
    await giveToken(page);
    await shows(page.getByRole("alert"), "autoTune.maxThreads must");
    assert.equal(await page.locator("[aria-invalid=true]:focus").inputValue(), "1,000");
    assert.equal((await pool()).version, version);
  });

  await test("a change by someone else since the preview stops the apply", async (page) => {
    await openEditor(page);
    await setting(page, "maxPoolSize").fill("8");
    await page.getByLabel("Remove override of queueCapacity").check();
    await button(page, "Preview").click();
    await giveToken(page);
    const review = dialog(page, "Review the change");
    await shows(review, /maxPoolSize 4 → 8.*queueCapacity 20000 → 100/);
    await review.getByLabel("Guard").selectOption("No guard");
    await review.getByLabel("Keep").selectOption("For 10m");

    await demo.api("pools/emails", "PATCH", { maxPoolSize: 6 });
    await button(review, "Apply").click();
    await shows(review, /maxPoolSize 6 → 8.*The pool changed in the meantime/);
    assert.equal((await pool()).settings.maxPoolSize, 6);

    await button(review, "Apply").click();
    await shows(region(page, "Settings").getByRole("row"), /maxPoolSize8ends in/);
    assert.equal((await pool()).origins.queueCapacity, "code");
    assert.equal((await demo.api("pools/emails/history")).history[0].note, "for 10m");
  });

  await test("a version in the history can be previewed and restored", async (page) => {
    const { version } = await demo.api("pools/emails", "PATCH", { maxPoolSize: 5 });
    await demo.api("pools/emails", "PATCH", { maxPoolSize: 7 });
    await page.goto(`${demo.url}/#/pools/emails`);
    await button(page, `Roll back to version ${version}`).click();
    await giveToken(page);
    const review = dialog(page, `Roll emails back to version ${version}`);
    await shows(review, "maxPoolSize 7 → 5");
    await button(review, "Apply").click();
    await shows(region(page, "History").locator("ol > li"), /maxPoolSize 7 → 5.*current/);
    assert.equal((await pool()).settings.maxPoolSize, 5);
  });
}
