import { messageOf, systemCode } from "../core/errors.js";
import type { Env, Settings } from "../core/settings.js";
import { type Pacing, processPacing } from "../providers/pacing.js";
import type { Backend } from "./backend.js";
import { DiskBackend } from "./disk.js";
import { storeLocation } from "./location.js";
import { RedisBackend } from "./redis.js";
import { RedisConnection } from "./redis-connection.js";
import { redisPacing } from "./redis-pacing.js";
import { Store } from "./store.js";

function openBackend(settings: Settings, env: Env): { backend: Backend; pacing: Pacing; isShared: boolean } {
  const location = storeLocation(settings, env);
  const capBytes = settings.AGENT_WEB_STORE_MAX_MB * 1024 * 1024;
  if (location.kind === "disk")
    return { backend: new DiskBackend(location.folder, capBytes), pacing: processPacing, isShared: false };
  const connection = new RedisConnection(location.url);
  return { backend: new RedisBackend(connection, capBytes), pacing: redisPacing(connection), isShared: true };
}

/** Touches neither the disk nor the network until the first use. */
export function openStore(settings: Settings, env: Env): { store: Store; pacing: Pacing } {
  const { backend, pacing, isShared } = openBackend(settings, env);
  return { store: new Store(backend, isShared), pacing };
}

/** Tries a write, and returns why it failed, if it did. */
export async function checkStore(settings: Settings, env: Env): Promise<string | undefined> {
  const { backend } = openBackend(settings, env);
  try {
    await backend.write("doctor", "index", "probe", new Date().toISOString());
    return undefined;
  } catch (error) {
    return systemCode(error) ?? messageOf(error);
  } finally {
    await backend.close();
  }
}
