import { lazy } from "../../../core/lazy.js";
import type { Delivery } from "../../sources/source.js";
import { type Site, type SiteApi, SiteFailure, type SiteReply, succeeded } from "../site.js";

const rest = lazy(() => import("./rest.js"));

const FILE = /^(?:www\.)?github\.com\/([^/]+\/[^/]+)\/blob\/([^/]+\/.+)$/;
const RAW_FILE = /^raw\.githubusercontent\.com\/([^/]+\/[^/]+)\/([^/]+\/.+)$/;
const LFS_POINTER = "version https://git-lfs.github.com/spec/";
const LARGEST_POINTER = 1024;

export const githubFile: Site<{ repository: string; refAndPath: string }> = {
  label: "GitHub's raw file",
  alsoAnswers: ["data"],

  match({ hostname, pathname, search }) {
    // A query on the raw host is a token for that one file.
    const [, repository, refAndPath] =
      FILE.exec(hostname + pathname) ?? (search ? null : RAW_FILE.exec(hostname + pathname)) ?? [];
    return repository && refAndPath ? { repository, refAndPath } : undefined;
  },

  read: ({ repository, refAndPath }, api) => readFile(repository, refAndPath, api),
};

export async function readFile(repository: string, refAndPath: string, api: SiteApi): Promise<Delivery | undefined> {
  let file = await api.request(`raw.githubusercontent.com/${repository}/${refAndPath}`);
  // A private repository's file is only to be had where the token goes.
  if (file.status === 404 && api.hasCredential("api.github.com")) {
    const { reply } = await (await rest()).contentsAt(repository, refAndPath, api, "application/vnd.github.raw+json");
    file = { ...reply, contentType: "text/plain; charset=utf-8" };
  }
  // That was the page itself, whose own error says more.
  if (file.status !== 200 && file.finalUrl === api.page.href) return undefined;
  if (isPointer(succeeded(file))) {
    file = await api.request(`github.com/${repository}/raw/${refAndPath}`);
    if (file.status !== 200 || isPointer(file))
      throw new SiteFailure("it is a pointer to a file in Git LFS, which did not give the content");
  }
  return { ...file, isBare: true, finalUrl: api.page.href };
}

function isPointer({ body }: SiteReply): boolean {
  return body.length <= LARGEST_POINTER && body.toString().startsWith(LFS_POINTER);
}
