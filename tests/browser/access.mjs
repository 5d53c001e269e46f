// Tokens, the security policy, and text that comes from users.

import assert from "node:assert/strict";
import { button, dialog, editReplies, giveToken, region, shows } from "./browser.mjs";
import { ADMIN_TOKEN } from "./demo.mjs";

const MARKUP = "<img src=x onerror=alert(1)>&amp;";

export const TOKENS = [
  { name: "wallboard", role: "read", token: "only-reads" },
  { name: "newcomer", role: "read", token: "has-no-pool", pools: ["reports"] },
  { name: MARKUP, role: "write", token: "named-in-markup" },
];

/**
 * @param {import("./browser.mjs").Tester} test
 * @param {import("./demo.mjs").Demo} demo
 */
export async function testAccess(test, demo) {
  await test("a write asks for a token until one will do, and nothing stores it", async (page) => {
    await demo.api("pools/emails/silence?alert=TaskStuck&for=1h", "POST");
    await page.goto(demo.url);
    const endSilence = button(page, "End silence: TaskStuck of emails");
    await endSilence.click();
    await giveToken(page, "mistyped");
    await shows(dialog(page, "Enter a token"), "The token is not known.");
    await giveToken(page, "only-reads");
    await shows(dialog(page, "Enter a token"), 'The token "wallboard" may only read.');
    await giveToken(page);
    await endSilence.waitFor({ state: "detached" });
    assert.deepEqual((await demo.api("alerts")).silences, []);

    const traces = await page.evaluate(() =>
      JSON.stringify([localStorage, sessionStorage, document.cookie, location.href]),
    );
    assert(!(traces + (await page.content())).includes(ADMIN_TOKEN));
    await button(page, "Forget the token").click();
    await page.waitForRequest((request) => !request.headers().authorization);
  });

  await test(
    "behind a proxy a read asks for a token, and one without pools finds none",
    async (page) => {
      await page.goto(demo.url);
      await shows(page.getByRole("heading"), "A token is needed");
      await button(page, "Enter a token").click();
      await giveToken(page, "has-no-pool");
      await shows(page.getByRole("heading"), "No pools");
      await page.goto(`${demo.url}/#/pools/orders`);
      await shows(page.getByRole("main"), 'The token "newcomer" is not for this pool.');
    },
    { extraHTTPHeaders: { "X-Forwarded-For": "127.0.0.1" } },
  );

  await test("a proxy can serve the console under a path", async (page) => {
    await page.route("**/*", async (route) => {
      const url = route.request().url();
      if (!url.startsWith(`${demo.url}/ops/`)) return route.abort();
      await route.fulfill({ response: await route.fetch({ url: url.replace("/ops/", "/") }) });
    });
    await page.goto(`${demo.url}/ops/`);
    await page.getByRole("article", { name: "emails" }).getByRole("link").click();
    await shows(region(page, "Settings"), "maxPoolSize");
  });

  await test("names, actors and reasons stay text, under a strict policy", async (page) => {
    const reason = `reason=${encodeURIComponent(MARKUP)}`;
    await demo.api(`pools/emails?${reason}`, "PATCH", { keepAlive: "2m" }, "named-in-markup");
    await demo.api(`pools/emails/silence?alert=TaskStuck&for=1h&${reason}`, "POST");
    await editReplies(page, "pools/emails", ({ stats }) => {
      for (const task of stats.named) task.name = MARKUP;
    });
    await editReplies(page, "pools/emails/workers", ({ workers }) => {
      for (const worker of workers) Object.assign(worker, { active: true, task: MARKUP });
    });
    const response = await page.goto(`${demo.url}/#/pools/emails`);
    for (const name of ["History", "Alerts", "Named tasks", "Workers"]) {
      await shows(region(page, name), MARKUP);
    }
    assert.equal(await region(page, "History").getByText(MARKUP, { exact: true }).count(), 2);
    assert.equal(await page.locator("main img").count(), 0);
    await demo.api("pools/emails/silence", "DELETE");

    const policy = response.headers()["content-security-policy"];
    assert.match(policy, /default-src 'none'.*frame-ancestors 'none'.*require-trusted-types-for/);
    assert.doesNotMatch(policy, /unsafe|\*|https?:|data:/);
  });
}
