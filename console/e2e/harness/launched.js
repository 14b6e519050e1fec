// A real `tenure serve` among real peers, which a Python script of e2e starts in namespaces.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { freePort, program, Server } from "./server.js";

class LaunchedServer extends Server {
  #lines;

  /** On a machine that cannot run the peers, the server has only an `obstacle`, which says why. */
  static async start(script) {
    const launcher = fileURLToPath(new URL(`../${script}`, import.meta.url));
    const server = new LaunchedServer();
    server.port = await freePort();
    server.url = `http://localhost:${server.port}`;
    server.process = spawn("/usr/bin/python3", ["-B", launcher, server.port], {
      env: { ...process.env, TENURE: program },
    });
    server.closed = once(server.process, "close");
    server.process.stderr.on("data", (text) => (server.output += text));
    server.#lines = createInterface(server.process.stdout)[Symbol.asyncIterator]();
    return Object.assign(server, await server.#answer());
  }

  async #answer() {
    const { done, value } = await this.#lines.next();
    if (!done) return JSON.parse(value);
    await this.closed;
    throw new Error(`the launcher has ended:\n${this.output}`);
  }

  /** Runs a script among the peers and gives its output, if the launcher takes such orders. */
  sh(script) {
    this.process.stdin.write(`${JSON.stringify(script)}\n`);
    return this.#answer();
  }

  async remove() {
    this.process.stdin.end();
    await this.closed;
  }
}

/** A fixture. It skips the test on a machine that cannot run the peers, but fails it in CI. */
export const launched = (script) => [
  async ({}, use, info) => {
    const server = await LaunchedServer.start(script);
    if (server.obstacle && process.env.CI) throw new Error(server.obstacle);
    info.skip(Boolean(server.obstacle), server.obstacle);
    await use(server);
    await server.remove();
    if (info.errors.length > 0) await info.attach("server", { body: server.output });
  },
  { timeout: 120_000 },
];
