// A running etcd of one member, on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

/** Two different addresses on which nothing listens. */
async function freeUrls() {
  const servers = [0, 1].map(() => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const addresses = /** @type {{port: number}[]} */ (servers.map((server) => server.address()));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return addresses.map(({ port }) => `http://127.0.0.1:${port}`);
}

/**
 * Returns before it answers.
 * @param {string} folder For its data.
 */
export async function startEtcd(folder) {
  const [url, peer] = await freeUrls();
  const env = {
    PATH: process.env.PATH,
    ETCD_DATA_DIR: folder,
    ETCD_LISTEN_CLIENT_URLS: url,
    ETCD_ADVERTISE_CLIENT_URLS: url,
    ETCD_LISTEN_PEER_URLS: peer,
    ETCD_INITIAL_ADVERTISE_PEER_URLS: peer,
    ETCD_INITIAL_CLUSTER: `default=${peer}`,
  };
  // The kernel ends an etcd whose test was killed.
  const child = spawn("setpriv", ["--pdeathsig", "KILL", "etcd"], { env, stdio: "ignore" });
  const ended = once(child, "close");
  return {
    url,
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
