import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";
import { RedisBackend } from "../../src/store/redis.js";
import { RedisConnection } from "../../src/store/redis-connection.js";
import { start } from "../hosts/support/processes.js";
import { tempFolder } from "../support/web.js";

export const openBackend = (url, capBytes) => new RedisBackend(new RedisConnection(url), capBytes);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A real redis-server of the test's own, which ends with the test. Its data outlasts `stop`. */
export async function startRedis({ password = "" } = {}) {
  const port = await freePort();
  const options = { port, bind: "127.0.0.1", dir: tempFolder(), save: "", appendonly: "yes", requirepass: password };
  let running = await launch();

  async function launch(more = {}, awaited = /Ready to accept connections/) {
    const flags = Object.entries({ ...options, ...more }).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const server = start("redis-server", flags, {});
    while (!awaited.test(await server.nextLine()));
    return server;
  }

  async function command(...args) {
    const client = new Redis({ host: "127.0.0.1", port, password, enableReadyCheck: false, retryStrategy: () => null });
    return client.call(...args).finally(() => client.disconnect());
  }

  return {
    port,
    url: `redis://${password && `:${encodeURIComponent(password)}@`}127.0.0.1:${port}`,
    command,
    freeze: () => void running.child.kill("SIGSTOP"),
    thaw: () => void running.child.kill("SIGCONT"),
    async stop() {
      running.child.kill("SIGTERM");
      await running.ended;
    },
    async restart(more?, awaited?) {
      running = await launch(more, awaited);
    },
    /** Every key and value, as one text. */
    async everything() {
      const readers = { string: ["GET"], list: ["LRANGE", 0, -1], zset: ["ZRANGE", 0, -1], hash: ["HGETALL"] };
      const entries = [];
      for (const key of await command("KEYS", "*")) {
        const [name, ...rest] = readers[await command("TYPE", key)];
        entries.push([key, await command(name, key, ...rest)]);
      }
      return JSON.stringify(entries);
    },
  };
}
