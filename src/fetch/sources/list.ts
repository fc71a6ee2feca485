import type { Settings } from "../../core/settings.js";
import { isConfigured } from "../../providers/ask.js";
import { firecrawl } from "../../providers/firecrawl.js";
import { serperReader } from "../../providers/serper.js";
import { tavily } from "../../providers/tavily.js";
import { browser } from "./browser/source.js";
import { direct } from "./direct.js";
import { type HostedSource, hosted } from "./hosted.js";
import { named } from "./named.js";
import type { Source } from "./source.js";

/** In order of preference. Each is used when its key is set. */
export const HOSTED: readonly HostedSource[] = [tavily, firecrawl, serperReader].map(hosted);
/** What this machine can do by itself. AGENT_WEB_FETCH_PROVIDER names them all by the first one's name. */
export const OWN: readonly Source[] = [direct, named, browser];

export function sourceOrder(settings: Settings): Source[] {
  const allowed = HOSTED.filter(({ reader }) => reader !== serperReader || settings.AGENT_WEB_FETCH_SERPER);
  const named = settings.AGENT_WEB_FETCH_PROVIDER.flatMap((name): readonly Source[] =>
    name === direct.name
      ? OWN
      : allowed.filter(({ reader }) => (name === "auto" ? isConfigured(reader, settings) : reader.name === name)),
  );
  return [...new Set([...named, ...OWN])];
}
