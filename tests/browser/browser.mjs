// The Chromium on PATH, and the steps that tests take in it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { ADMIN_TOKEN } from "./demo.mjs";

/** @import {Browser, BrowserContextOptions, Locator, Page} from "playwright-core" */

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** @typedef {ReturnType<typeof testerIn>} Tester */

/**
 * Makes tests that each get a new tab, and that fail if a script in it throws, it breaks its
 * Content-Security-Policy, or it asks anything of another host.
 * @param {Browser} browser
 */
export function testerIn(browser) {
  /**
   * @param {string} name
   * @param {(page: Page) => Promise<void>} steps
   * @param {BrowserContextOptions} [options]
   */
  return (name, steps, options) =>
    test(name, async () => {
      const page = await browser.newPage(options);
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(String(error.stack)));
      page.on("console", (message) => {
        if (/Content.Security.Policy|Trusted/.test(message.text())) faults.push(message.text());
      });
      page.on("request", (request) => {
        if (new URL(request.url()).hostname !== "127.0.0.1") faults.push(request.url());
      });
      try {
        await steps(page);
      } finally {
        await page.unrouteAll({ behavior: "ignoreErrors" });
        await page.close();
        assert.deepEqual(faults, []);
      }
    });
}

/**
 * @param {Page} page
 * @param {string} name
 */
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/**
 * @param {Page} page
 * @param {string} name
 */
export const dialog = (page, name) => page.getByRole("dialog", { name });

/**
 * @param {Page | Locator} scope
 * @param {string} name
 */
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/**
 * Waits until the text of `place` includes this.
 * @param {Locator} place
 * @param {string | RegExp} hasText
 */
export const shows = (place, hasText) => place.filter({ hasText }).first().waitFor();

/** @param {Page} page */
export async function giveToken(page, token = ADMIN_TOKEN) {
  await dialog(page, "Enter a token").getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

/**
 * Edits the server's replies on their way to the page, for what the demo cannot be made to say.
 * @param {Page} page
 * @param {string} path Under /api/v1/.
 * @param {(reply: any) => void} edit
 */
export function editReplies(page, path, edit) {
  return page.route(`**/api/v1/${path}`, async (route) => {
    const response = await route.fetch();
    const json = await response.json();
    edit(json);
    await route.fulfill({ response, json });
  });
}
