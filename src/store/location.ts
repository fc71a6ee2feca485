import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { badSetting, type Env, type Settings } from "../core/settings.js";

export type StoreLocation = { kind: "disk"; folder: string } | { kind: "redis"; url: string };

export function storeLocation({ AGENT_WEB_STORE: given }: Settings, env: Env): StoreLocation {
  if (given && /^[a-z][a-z\d+.-]+:\/\//i.test(given)) {
    const url = URL.parse(given);
    if (url?.hostname && /^rediss?:$/.test(url.protocol) && /^(\/\d*)?$/.test(url.pathname))
      return { kind: "redis", url: url.href };
    throw badSetting("AGENT_WEB_STORE", "must be a folder or a URL like redis://host:6379/0");
  }
  const home = env.HOME || homedir();
  return {
    kind: "disk",
    folder: given
      ? resolve(given.replace(/^~(?=$|[\\/])/, () => home))
      : join(stateFolder(env, home), "web-research-kit"),
  };
}

function stateFolder(env: Env, home: string): string {
  if (env.XDG_STATE_HOME) return env.XDG_STATE_HOME;
  if (process.platform === "win32") return env.LOCALAPPDATA || join(home, "AppData", "Local");
  return process.platform === "darwin" ? join(home, "Library", "Application Support") : join(home, ".local", "state");
}
