import type { Redis } from "ioredis";
import { messageOf } from "../core/errors.js";

const CONNECT_MS = 1500;
const COMMAND_MS = 3000;
/** A server that hangs is left alone for a while, or every step of every call would wait for it. */
const REST_AFTER_HANG_MS = 5000;

/** One connection, opened when it is first needed and again after it is lost. It never keeps the process alive. */
export class RedisConnection {
  readonly #url: string;
  #client: Promise<Redis> | undefined;
  #restUntil = 0;
  #isClosed = false;

  constructor(url: string) {
    this.#url = url;
  }

  async run<T>(command: (redis: Redis) => Promise<T>): Promise<T> {
    if (this.#isClosed || Date.now() < this.#restUntil) throw new Error("Redis is not answering");
    this.#client ??= this.#connect();
    const client = this.#client;
    try {
      return await command(await client);
    } catch (error) {
      if (/timed out|ETIMEDOUT/i.test(messageOf(error))) this.#restUntil = Date.now() + REST_AFTER_HANG_MS;
      // A refusal, such as for want of memory, leaves the connection sound.
      if (!(error instanceof Error && error.name === "ReplyError") || /^(?:NOAUTH|WRONGPASS|READONLY)/.test(error.message)) await this.#drop(client);
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.#client) await this.#drop(this.#client);
  }

  async #drop(client: Promise<Redis>): Promise<void> {
    if (this.#client === client) this.#client = undefined;
    (await client.catch(() => undefined))?.disconnect();
  }

  #connect(): Promise<Redis> {
    const client = openClient(this.#url).then((redis) =>
      redis.once("end", () => {
        if (this.#client === client) this.#client = undefined;
      }),
    );
    client.catch(() => this.#drop(client));
    return client;
  }
}

async function openClient(url: string): Promise<Redis> {
  const ioredis = await import("ioredis");
  const { protocol, hostname } = new URL(url);
  const redis = new ioredis.Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_MS,
    commandTimeout: COMMAND_MS,
    disconnectTimeout: 100,
    // We reconnect on the next use. Its own retries would hold a timer, and queue commands behind it.
    retryStrategy: () => null,
    enableOfflineQueue: false,
    ...(protocol === "rediss:" && !/^[\d.]+$|^\[/.test(hostname) && { tls: { servername: hostname } }),
  });
  // `connect` says only that the connection closed; the event says why.
  let cause: unknown;
  redis.on("error", (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    throw cause ?? error;
  }
  redis.stream.unref();
  return redis;
}
