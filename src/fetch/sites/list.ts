import { inDomains } from "../../core/url.js";
import { github } from "./github.js";
import type { Site } from "./site.js";
import { wikipedia } from "./wikipedia.js";

export const SITES: readonly Site[] = [wikipedia, github];

export function policyFor(url: URL): Site["policy"] {
  return SITES.find(({ policy }) => policy && inDomains(url.hostname, [policy.domain]))?.policy;
}
