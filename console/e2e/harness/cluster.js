// A real `tenure serve` on the Kubernetes of tests/kubernetes, with the site of its campus.py.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { freePort, program, Server } from "./server.js";

const launcher = fileURLToPath(new URL("../serve_cluster.py", import.meta.url));

export class ClusterServer extends Server {
  /** On a machine that cannot run the cluster, the server has only an `obstacle`, which says why. */
  static async start() {
    const server = new ClusterServer();
    server.port = await freePort();
    server.url = `http://localhost:${server.port}`;
    server.process = spawn("/usr/bin/python3", ["-B", launcher, server.port], {
      env: { ...process.env, TENURE: program },
    });
    server.closed = once(server.process, "close");
    server.process.stderr.on("data", (text) => (server.output += text));
    for await (const line of createInterface(server.process.stdout)) {
      return Object.assign(server, JSON.parse(line));
    }
    await server.closed;
    throw new Error(`the cluster did not start:\n${server.output}`);
  }

  async remove() {
    this.process.stdin.end();
    this.process.stdout.resume();
    await this.closed;
  }
}
