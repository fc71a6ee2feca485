import { type Static, Type } from "@sinclair/typebox";
import { parseDay } from "../../../core/dates.js";
import { count } from "../../../core/text.js";
import type { Section } from "../../../extract/compose.js";
import { Maybe, MaybeNumber, MaybeText } from "../../../providers/shapes.js";
import type { Delivery } from "../../sources/source.js";
import { expectJson, type SiteApi } from "../site.js";
import { addPages, ask, expectFound, nextPath } from "./rest.js";
import type { Target } from "./site.js";

export const ChangedFile = Type.Object({
  filename: Type.String(),
  previous_filename: MaybeText,
  status: MaybeText,
  additions: MaybeNumber,
  deletions: MaybeNumber,
  patch: MaybeText,
});
const Commit = Type.Object({
  sha: MaybeText,
  commit: Type.Object({ message: Type.String(), author: Maybe(Type.Object({ name: MaybeText, date: MaybeText })) }),
  stats: Maybe(Type.Object({ additions: Type.Number(), deletions: Type.Number() })),
  files: Maybe(Type.Array(ChangedFile)),
});

/** A section for each file, so that a passage of the diff comes under its file's name. */
export function diffSections(files: Static<typeof ChangedFile>[], api: SiteApi): Section[] {
  if (files.length === 0) return [];
  const withheld = files.filter(({ patch, status, additions, deletions }) => {
    const isOnlyRenamed = status === "renamed" && !additions && !deletions;
    return !patch && !isOnlyRenamed;
  }).length;
  if (withheld > 0) api.note("omission", `GitHub gives no diff for ${count(withheld, "binary, empty or large file")}.`);
  const sections = files.map(
    ({ filename, previous_filename: before, status, additions, deletions, patch }): Section => {
      const change = `${status ?? "changed"}${before ? ` from ${before}` : ""}, +${additions ?? 0} -${deletions ?? 0}`;
      return {
        heading: { title: `${filename} (${change})`, level: 3 },
        pieces: [patch && { code: patch, language: "diff" }],
      };
    },
  );
  return [{ heading: { title: "Changed files", level: 2 }, pieces: [] }, ...sections];
}

export async function readCommit({ repository, name }: Target, api: SiteApi): Promise<Delivery> {
  const first = await ask(`/repos/${repository}/commits/${name}`, api);
  const { sha, commit, stats, files } = expectFound(Commit, first);
  const all = await addPages(
    "files",
    files ?? [],
    nextPath(first),
    (reply) => expectJson(Commit, reply).files ?? [],
    api,
  );
  const [subject = "", ...explanation] = commit.message.split("\n");
  return api.compose({
    title: subject,
    author: commit.author?.name,
    published: parseDay(commit.author?.date),
    facts: [`Commit ${sha ?? name} of ${repository}`, stats && `Lines: +${stats.additions} -${stats.deletions}`],
    sections: [{ pieces: [{ text: explanation.join("\n") }] }, ...diffSections(all, api)],
  });
}
