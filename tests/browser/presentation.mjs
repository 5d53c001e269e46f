// Charts, themes and small screens.

import assert from "node:assert/strict";
import { button, dialog, editReplies, region, shows } from "./browser.mjs";

/**
 * @param {import("./browser.mjs").Tester} test
 * @param {import("./demo.mjs").Demo} demo
 */
export async function testPresentation(test, demo) {
  await test("charts follow the pool, mark a change, and can be read by keyboard", async (page) => {
    // A second in which no task ran rightly breaks the line.
    await editReplies(page, "pools/emails/samples", (reply) => {
      reply.samples = reply.samples.filter((sample) => sample.waitSeconds && sample.runSeconds);
    });
    await page.goto(`${demo.url}/#/pools/emails`);
    const chart = (/** @type {string} */ name) => page.getByRole("figure", { name });
    await shows(chart("Run").locator(".value-axis"), /\d ms/);
    await shows(chart("Run").locator(".time-axis"), /\d\d:\d\d/);
    const plot = page.getByRole("img", { name: "Queue:" });
    await shows(chart("Queue"), "Capacity 100");
    await plot.focus();

    const { version } = await demo.api("pools/emails", "PATCH", { queueCapacity: 77 });
    await shows(chart("Queue"), "Capacity 77");
    for (const name of ["Threads", "Queue", "Wait", "Run", "Rejections"]) {
      await shows(chart(name).locator(".mark"), `v${version}`);
      assert.match(await chart(name).locator(".line").last().getAttribute("d"), /^M[\d.,L]+$/);
    }
    // The focus has outlived those refreshes.
    await page.keyboard.press("End");
    await shows(region(page, "Activity"), `v${version} by admin: queueCapacity 100 → 77`);
    for (let left = 60; !(await plot.getAttribute("aria-label")).endsWith("Capacity 100"); --left) {
      assert(left > 0, "the arrow key does not reach the time before the change");
      await page.keyboard.press("ArrowLeft");
    }
  });

  await test(
    "the theme follows the system until it is switched, and is remembered",
    async (page) => {
      const isDark = () =>
        page.evaluate(() => /\d+/.exec(getComputedStyle(document.body).backgroundColor)[0] < 128);
      await page.goto(demo.url);
      assert.equal(await isDark(), true);
      await button(page, "Switch between light and dark").click();
      assert.equal(await isDark(), false);
      await page.reload();
      assert.equal(await isDark(), false);
    },
    { colorScheme: "dark" },
  );

  await test(
    "every page and the form fit a small phone",
    async (page) => {
      const assertFits = async () =>
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
      await page.goto(demo.url);
      const link = page.getByRole("article", { name: "orders" }).getByRole("link");
      await link.waitFor();
      await assertFits();
      await link.tap();
      await shows(region(page, "Workers"), "4 of 4 busy");
      await assertFits();
      await button(page, "Edit settings").tap();
      const { x, y, width, height } = await button(dialog(page, "Edit"), "Preview").boundingBox();
      assert(x >= 0 && x + width <= 340 && y + height <= 640 && height >= 40);
    },
    { viewport: { width: 340, height: 640 }, hasTouch: true, isMobile: true },
  );
}
