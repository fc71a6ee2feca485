import type { Delivery } from "../../sources/source.js";
import type { SiteApi } from "../site.js";
import { readCommit } from "./changes.js";
import { readGist } from "./gist.js";
import { readIssue, readPull } from "./issue.js";
import { readFolder, readRelease, readRepository } from "./repository.js";
import type { Target } from "./site.js";

export const READERS: Record<Target["kind"], (target: Target, api: SiteApi) => Promise<Delivery | undefined>> = {
  repository: readRepository,
  folder: readFolder,
  issue: readIssue,
  pull: readPull,
  diff: readPull,
  commit: readCommit,
  release: readRelease,
  gist: readGist,
};
