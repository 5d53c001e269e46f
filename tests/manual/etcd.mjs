// A running etcd of one member, on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** An address on which nothing listens. A connection to it keeps its port from being handed out. */
async function reserveUrl() {
  const server = createServer((accepted) => accepted.unref()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {{port: number}} */ (server.address());
  connect(port, "127.0.0.1").unref();
  await once(server, "connection");
  server.close();
  return `http://127.0.0.1:${port}`;
}

/**
 * Returns before it answers.
 * @param {string} folder For its data.
 */
export async function startEtcd(folder) {
  const [url, peer] = await Promise.all([reserveUrl(), reserveUrl()]);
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
