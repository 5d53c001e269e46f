// From an alert to its cure, and a guard's verdict on a mistake.

import assert from "node:assert/strict";
import { button, giveToken, region, shows } from "./browser.mjs";

/**
 * @param {import("./browser.mjs").Tester} test
 * @param {import("./demo.mjs").Demo} demo
 */
export async function testIncident(test, demo) {
  await test("the overview puts the pool in trouble first, with its alerts", async (page) => {
    await page.goto(demo.url);
    const cards = page.getByRole("article");
    await shows(cards.first(), /^ordersAlerting.*4 of 4.*Rejected[1-9].*Too few threads/);
    await shows(cards.last(), /^emailsHealthy/);
    await shows(region(page, "Alerts"), /QueueSaturatedordersfiring since/);
    assert.match(await page.title(), /^\(\d\) checkout · dynpool$/);

    await button(page, "Silence 1h: QueueSaturated of orders").click();
    await giveToken(page);
    await shows(region(page, "Alerts"), "Silenced until");
    assert.equal((await demo.api("alerts")).silences[0].name, "QueueSaturated");
  });

  await test("one click applies the advice under a guard, and the queue empties", async (page) => {
    await page.goto(`${demo.url}/#/pools/orders`);
    await shows(region(page, "Named tasks"), "charge-card");
    await shows(region(page, "Workers"), /checkout|reserve-stock|charge-card/);
    await shows(region(page, "Advice"), /Too few threads.*maxPoolSize 4 → \d+/);
    const { version } = await demo.api("pools/orders");
    await button(page, "Apply with a 30s guard").click();
    await giveToken(page);
    await shows(region(page, "Guard"), `Version ${version + 1} is on trial`);
    await shows(region(page, "History"), /admin.*Advice: Too few threads.*guarded for 30s/);
    await shows(page.getByRole("figure", { name: "Queue" }), "Queued 0");
    await shows(page.getByRole("figure", { name: "Rejections" }), "Rejected 0/s");
    await shows(region(page, "Advice"), "Healthy");
    assert.equal(await region(page, "Advice").getByRole("button").count(), 0);
  });

  await test("a guard's verdict is shown with its reason until it is dismissed", async (page) => {
    await page.goto(`${demo.url}/#/pools/emails`);
    const { version } = await demo.api("pools/emails?guard=1s", "PATCH", { keepAlive: "3m" });
    await shows(region(page, "Guard"), new RegExp(`Version ${version} (was|stays)`));
    await shows(region(page, "Guard"), (await demo.api("pools/emails")).guard.explanation);
    await button(page, "Dismiss the verdict").click();
    await region(page, "Guard").waitFor({ state: "detached" });
  });
}
