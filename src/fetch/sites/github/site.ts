import { lazy } from "../../../core/lazy.js";
import type { Site } from "../site.js";

const readers = lazy(() => import("./readers.js"));

/** GitHub's own pages, whose addresses have the shape of a repository's. */
const NOT_AN_OWNER =
  /^\/(?:about|account|advisories|apps|codespaces|collections|contact|customer-stories|enterprises?|events|features|login|marketplace|notifications|orgs|readme|resources|security|settings|site|solutions|sponsors|stars|topics|trending|user-attachments|users)\//;
const IN_REPOSITORY = /^\/([\w-]+\/[\w.-]+?)(?:\.git)?((?:\/[^/]+)*)\/?$/;
const GIST = /^(?:\/[\w-]+)?\/([\da-f]{20,32}|\d+)\/?$/;

/** By the path after `/OWNER/REPOSITORY`. Each captures the `name` of its thing. */
const KINDS = [
  ["repository", /^$/],
  ["folder", /^\/tree\/(.+)$/],
  ["issue", /^\/issues\/(\d+)$/],
  ["pull", /^\/pull\/(\d+)$/],
  ["diff", /^\/pull\/(\d+)\/(?:files|changes)$/],
  ["commit", /^\/(?:commit|pull\/\d+\/commits)\/([\da-f]{4,64})$/i],
  ["release", /^\/releases\/(?:tag\/(.+)|latest)$/],
] as const;

export interface Target {
  kind: (typeof KINDS)[number][0] | "gist";
  /** `OWNER/REPOSITORY`, or empty for a gist. */
  repository: string;
  name: string;
}

export const github: Site<Target> = {
  label: "GitHub's API",

  match({ hostname, pathname }) {
    const gist = hostname === "gist.github.com" && GIST.exec(pathname)?.[1];
    if (gist) return { kind: "gist", repository: "", name: gist };
    if (!/^(www\.)?github\.com$/.test(hostname) || NOT_AN_OWNER.test(pathname)) return undefined;
    const [, repository, rest = ""] = IN_REPOSITORY.exec(pathname) ?? [];
    const [kind, pattern] = KINDS.find(([, own]) => own.test(rest)) ?? [];
    return repository && kind ? { kind, repository, name: pattern?.exec(rest)?.[1] ?? "" } : undefined;
  },

  read: async (target, api) => (await readers()).READERS[target.kind](target, api),
};
