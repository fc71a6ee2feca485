import { type Backend, FINDINGS, FORMAT, MOST_SESSION_LINES, type Shelf } from "./backend.js";
import type { RedisConnection } from "./redis-connection.js";

export const KEY_PREFIX = `web-research-kit:${FORMAT}`;
const SESSION_LIFE_S = 30 * 86_400;
/** Roughly what Redis spends on a value's key and bookkeeping. Uncounted, tiny values would outgrow the cap. */
const OVERHEAD_BYTES = 500;

/**
 * Stores a value and evicts the oldest past the cap, as one step.
 * KEYS: the value, its shelf's listing, every value by age, every value's size, their total.
 * ARGV: the value, its name on the shelf, the cap.
 */
const WRITE = `
local time = redis.call("TIME")
local now = time[1] .. string.format("%06d", time[2])
redis.call("SET", KEYS[1], ARGV[1])
local size = #ARGV[1] + ${OVERHEAD_BYTES}
local total = redis.call("INCRBY", KEYS[5], size - (redis.call("HGET", KEYS[4], KEYS[1]) or 0))
redis.call("HSET", KEYS[4], KEYS[1], size)
redis.call("ZADD", KEYS[2], now, ARGV[2])
redis.call("ZADD", KEYS[3], now, KEYS[1])
while total > tonumber(ARGV[3]) do
  local oldest = redis.call("ZRANGE", KEYS[3], 0, 0)[1]
  if not oldest or oldest == KEYS[1] then break end
  local listing, name = string.match(oldest, "^(.*):([^:]*)$")
  total = redis.call("DECRBY", KEYS[5], redis.call("HGET", KEYS[4], oldest) or 0)
  redis.call("DEL", oldest)
  redis.call("HDEL", KEYS[4], oldest)
  redis.call("ZREM", KEYS[3], oldest)
  redis.call("ZREM", listing, name)
end`;

/** The store that replicas share, on Redis or Valkey. */
export class RedisBackend implements Backend {
  readonly #connection: RedisConnection;
  readonly #capBytes: number;

  constructor(connection: RedisConnection, capBytes: number) {
    this.#connection = connection;
    this.#capBytes = capBytes;
  }

  async read(scope: string, shelf: Shelf, key: string): Promise<string | undefined> {
    return (await this.#connection.run((redis) => redis.get(`${KEY_PREFIX}:${scope}:${shelf}:${key}`))) ?? undefined;
  }

  async write(scope: string, shelf: Shelf, key: string, value: string): Promise<void> {
    const listing = `${KEY_PREFIX}:${scope}:${shelf}`;
    const keys = [`${listing}:${key}`, listing, `${KEY_PREFIX}:ages`, `${KEY_PREFIX}:sizes`, `${KEY_PREFIX}:total`];
    await this.#connection.run((redis) =>
      redis.eval(WRITE, keys.length, ...keys, Buffer.from(value), key, this.#capBytes),
    );
  }

  documentKeys(scope: string): Promise<string[]> {
    return this.#connection.run((redis) => redis.zrevrange(`${KEY_PREFIX}:${scope}:documents`, 0, -1));
  }

  async append(scope: string, log: string, line: string): Promise<void> {
    const key = `${KEY_PREFIX}:${scope}:log:${log}`;
    await this.#connection.run((redis) => {
      const upkeep = (): Promise<unknown>[] => [
        redis.ltrim(key, -MOST_SESSION_LINES, -1),
        redis.expire(key, SESSION_LIFE_S),
      ];
      return Promise.all([redis.rpush(key, line), ...(log === FINDINGS ? [] : upkeep())]);
    });
  }

  /** In batches, so that a long log holds up neither Redis nor this process. */
  async lines(scope: string, log: string): Promise<string[]> {
    const key = `${KEY_PREFIX}:${scope}:log:${log}`;
    const lines: string[] = [];
    for (;;) {
      const from = lines.length;
      const batch = await this.#connection.run((redis) => redis.lrange(key, from, from + MOST_SESSION_LINES));
      lines.push(...batch);
      if (batch.length <= MOST_SESSION_LINES) return lines;
    }
  }

  close(): Promise<void> {
    return this.#connection.close();
  }
}
