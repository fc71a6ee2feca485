import { Type } from "@sinclair/typebox";
import { parseDay } from "../../../core/dates.js";
import type { Section } from "../../../extract/compose.js";
import { Maybe, MaybeNumber, MaybeText } from "../../../providers/shapes.js";
import type { Delivery } from "../../sources/source.js";
import type { SiteApi } from "../site.js";
import { commentsOn, inOrder } from "./issue.js";
import { get, User } from "./rest.js";
import type { Target } from "./site.js";

const Truncated = Maybe(Type.Boolean());
const File = Type.Object({ language: MaybeText, content: MaybeText, raw_url: MaybeText, truncated: Truncated });
const Gist = Type.Object({
  description: MaybeText,
  owner: User,
  created_at: MaybeText,
  comments: MaybeNumber,
  files: Type.Record(Type.String(), File),
  truncated: Truncated,
});

export async function readGist({ name: id }: Target, api: SiteApi): Promise<Delivery> {
  const gist = await get(Gist, `/gists/${id}`, api);
  const files = Object.entries(gist.files);
  if (gist.truncated) api.note("omission", `GitHub gives only this gist's first ${files.length} files.`);
  if (files.some(([, { truncated }]) => truncated))
    api.note("omission", "GitHub cut a large file short. The address of the whole file stands under its name.");

  const sections = files.map(([name, { language, content, raw_url, truncated }]): Section => {
    const isMarkdown = language === "Markdown";
    return {
      heading: { title: name, level: 2 },
      anchors: [`file-${name.toLowerCase().replace(/\W+/g, "-")}`],
      pieces: [
        truncated && { text: `Whole file: ${raw_url}` },
        content && (isMarkdown ? { markdown: content } : { code: content, language: language?.toLowerCase() }),
      ],
    };
  });
  return api.compose({
    title: gist.description || (files[0]?.[0] ?? "Gist"),
    author: gist.owner?.login,
    published: parseDay(gist.created_at),
    sections: [...sections, ...inOrder(await commentsOn(`/gists/${id}`, gist.comments, api))],
  });
}
