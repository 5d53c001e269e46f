// A running dynpool-demo, on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export const ADMIN_TOKEN = "token-of-the-admin";

/** @typedef {Awaited<ReturnType<typeof startDemo>>} Demo */

/**
 * @param {string} program
 * @param {string[]} options
 */
export async function startDemo(program, options, port = "0") {
  // The duration ends a demo whose test was killed.
  const child = spawn(program, ["--port", port, "--duration", "10m", ...options], {
    env: { DYNPOOL_TOKEN: ADMIN_TOKEN },
  });
  const ended = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  let url = "";
  for await (const line of createInterface(child.stdout)) {
    if ((url = /^address: (.+)/.exec(line)?.[1] ?? "")) break;
  }
  assert(url, `the demo did not start: ${log}`);
  child.stdout.resume();

  return {
    url,
    /**
     * Another operator's request, which must succeed.
     * @param {string} path Under /api/v1/.
     * @param {object} [body]
     */
    async api(path, method = "GET", body = undefined, token = ADMIN_TOKEN) {
      const headers = { Authorization: `Bearer ${token}` };
      const init = { method, headers, body: JSON.stringify(body) };
      const response = await fetch(`${url}/api/v1/${path}`, init);
      const reply = await response.json();
      assert(response.ok, reply.detail);
      return reply;
    },
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
