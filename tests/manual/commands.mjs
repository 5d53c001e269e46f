// Runs the manual's curl, dynpoolctl and etcdctl commands, each page in one shell and against a
// demo of its own: node commands.mjs FOLDER/OF/PROGRAMS

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { ADMIN_TOKEN, startDemo } from "../browser/demo.mjs";
import { startEtcd } from "./etcd.mjs";
import { pages, scratchFolder } from "./pages.mjs";

const programs = resolve(process.argv[2]);
const CLIENT = /\b(?:curl|dynpoolctl|etcdctl) /;
const NOT_RUN = /\b(?:docker|kubectl|apt|apt-get) |\.\/run /;
const SERVICE = /http:\/\/127\.0\.0\.1:8464\b/g;
const ETCD = /http:\/\/10\.0\.0\.1:2379,http:\/\/10\.0\.0\.2:2379\b/g;
const ADDRESS = /:\/\/|localhost|\d+(?:\.\d+){3}|[\w\]]:\d|--(?:url|etcd|endpoints)\b/;

/**
 * A block's commands without their comments. In a transcript, those are the lines with a prompt.
 * @param {{language: string, code: string}} block
 */
function commandsOf({ language, code }) {
  if (language === "console") return code.match(/(?<=^\$ ).*\n/gm)?.join("") ?? "";
  return language === "sh" ? code.replace(/(?:^| )# .*/gm, "") : "";
}

/**
 * Points a script at the test's own servers, and refuses one that names any other.
 * @param {string} script
 * @param {string} service
 * @param {string} etcd
 */
function redirect(script, service, etcd) {
  assert.doesNotMatch(script.replace(SERVICE, "").replace(ETCD, ""), ADDRESS, "another address");
  return script.replace(SERVICE, service).replace(ETCD, etcd);
}

/** @param {() => Promise<boolean>} condition */
async function eventually(condition) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await pause(100)) {
    assert(Date.now() < deadline, `never true: ${condition}`);
  }
}

/**
 * @param {string} script
 * @param {import("node:test").TestContext} test
 */
async function run(script, test) {
  const folder = scratchFolder();
  const etcd = /\b(?:fleet|etcdctl) /.test(script) ? await startEtcd(join(folder, "etcd")) : null;
  test.after(() => etcd?.stop());
  const config = join(folder, "config.json");
  const fleet = etcd ? { etcd: [etcd.url] } : undefined;
  writeFileSync(config, JSON.stringify({ service: "checkout", fleet }));
  const demo = await startDemo(join(programs, "dynpool-demo"), ["--config", config]);
  test.after(() => demo.stop());

  // No client is left to its default address, and curl can reach nothing but the demo.
  const { host } = new URL(demo.url);
  writeFileSync(join(folder, ".curlrc"), `fail-with-body\nconnect-to ::${host}\n`);
  const etcdUrl = etcd?.url ?? demo.url;
  const env = {
    PATH: `${programs}:${process.env.PATH}`,
    CURL_HOME: folder,
    DYNPOOL_TOKEN: ADMIN_TOKEN,
    DYNPOOL_URL: demo.url,
    DYNPOOL_ETCD: etcdUrl,
    ETCDCTL_ENDPOINTS: etcdUrl,
  };
  const strictly = ["--norc", "-euxo", "pipefail", "-c"];
  /** @param {string} commands */
  const shell = (commands) =>
    promisify(execFile)("bash", [...strictly, commands], { env, cwd: folder });

  // The reader has a pool in trouble, and a fleet whose instance has registered.
  await eventually(async () => "maxPoolSize" in (await demo.api("pools/orders/advice")).change);
  if (etcd) {
    const registration = () => shell("etcdctl get --prefix /dynpool/checkout/instances/");
    await eventually(async () => (await registration()).stdout.includes('"orders"'));
  }
  await shell(redirect(script, demo.url, etcdUrl));
}

const scripts = pages
  .map(({ name, blocks }) => {
    const runnable = blocks.map(commandsOf).filter((sh) => CLIENT.test(sh) && !NOT_RUN.test(sh));
    return { name, script: runnable.join("") };
  })
  .filter(({ script }) => script);
assert.notEqual(scripts.length, 0);

// At once, since the slow ones only wait for a guard.
describe("the manual", { concurrency: true }, () => {
  for (const { name, script } of scripts) {
    it(`has commands in ${name} that succeed`, (test) => run(script, test));
  }

  it("may name no server but the test's", () => {
    assert.equal(redirect("curl http://127.0.0.1:8464/healthz", "OURS", ""), "curl OURS/healthz");
    for (const other of ["http://127.0.0.1:9090", "localhost", "web-7:8464", "--url web-7"]) {
      assert.throws(() => redirect(`dynpoolctl ${other}`, "OURS", ""), /another address/);
    }
  });
});
