// Takes the README's picture: node screenshot.mjs PATH/TO/dynpool-demo OUTPUT.png
// The demo's pool gets into trouble, the advice is applied, and the guard gives its verdict.

import { setTimeout as sleep } from "node:timers/promises";
import { button, giveToken, launchBrowser, region, shows } from "./browser.mjs";
import { startDemo } from "./demo.mjs";

const [program, path] = process.argv.slice(2);
const browser = await launchBrowser();
const demo = await startDemo(program, ["--instance", "host-1"]);
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 912 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${demo.url}/#/pools/orders`);
  await sleep(30_000); // So that the trouble fills half of each chart.
  await button(page, "Apply with a 30s guard").click();
  await giveToken(page);
  await shows(region(page, "Guard"), "was kept");
  await page.screenshot({ path });
} finally {
  await Promise.all([browser.close(), demo.stop()]);
}
