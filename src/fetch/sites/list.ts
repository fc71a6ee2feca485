import { inDomains } from "../../core/url.js";
import { arxiv } from "./arxiv.js";
import { discourse } from "./discourse.js";
import { doi } from "./doi.js";
import { githubFile } from "./github/file.js";
import { github } from "./github/site.js";
import { googleDocs } from "./google-docs.js";
import { hackerNews } from "./hacker-news.js";
import { pubmed } from "./pubmed.js";
import { reddit } from "./reddit.js";
import type { Site } from "./site.js";
import { stackExchange } from "./stack-exchange.js";
import { wayback } from "./wayback.js";
import { wikipedia } from "./wikipedia.js";
import { x } from "./x.js";
import { youtube } from "./youtube.js";

export const SITES: readonly Site[] = [
  wikipedia,
  githubFile,
  github,
  stackExchange,
  hackerNews,
  arxiv,
  pubmed,
  doi,
  googleDocs,
  wayback,
  reddit,
  x,
  youtube,
  discourse,
];

export function policyFor(url: URL): Site["policy"] {
  return SITES.find(({ policy }) => policy && inDomains(url.hostname, [policy.domain]))?.policy;
}
