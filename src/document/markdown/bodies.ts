// Each kind of block as Markdown, before any list or quote indents it.
import { oneLine } from "../../core/text.js";
import type { Links } from "../links.js";
import type { Block, Markdown, Paragraph, Table, Verbatim } from "../model.js";
import { textBudget } from "../size.js";
import { BOLD, type Inline, spansOf } from "../spans.js";
import { escapeLineStarts, escapeText, fenceCode } from "./escape.js";
import { renderSpans, renderTerm } from "./inline.js";

/** A row that lacks more cells than this is left short, which Markdown allows. */
const MOST_PADDING = 12;
const ESCAPED_LIST_MARK = /^(?:\\(?=[-+*] )|(\d{1,9})\\(?=[.)] ))/gm;

type Typed = Exclude<Block, Verbatim | Markdown>;

const BODIES: { [Kind in Typed["kind"]]: (block: Typed & { kind: Kind }, links: Links) => string } = {
  paragraph({ content, hasTypedLists }, links) {
    const body = escapeLineStarts(renderInline(content, links, 0).trim());
    return hasTypedLists ? body.replace(ESCAPED_LIST_MARK, "$1") : body;
  },
  heading({ content, level }, links) {
    const title = renderInline(content, links, BOLD).replaceAll("\n", " ").trim();
    // Signs at the end of a heading would be taken for its closing ones.
    return title && `${"#".repeat(Math.min(6, level))} ${title.replace(/(?<=^| )#+$/, "\\$&")}`;
  },
  term: ({ content }, links) => renderTerm(spansOf(content), links),
  code: ({ text, language }) => text && fenceCode(text, language?.replace(/[^\w+#.-]/g, "")),
  formula: ({ tex }) => `$$${tex}$$`,
  page: ({ number }) => `## Page ${number}`,
  table: renderTable,
};

export function bodyOf<Kind extends Typed["kind"]>(block: Typed & { kind: Kind }, links: Links): string {
  return BODIES[block.kind as Kind](block, links);
}

export function captionOf({ caption = "", frame }: Table): Paragraph {
  return { kind: "paragraph", content: caption, frame };
}

function renderInline(content: Inline, links: Links, ignore: number): string {
  return typeof content === "string" ? escapeText(content) : renderSpans(content, links, ignore);
}

function renderTable({ header, rows }: Table, links: Links): string {
  if (header.length === 0) return "";
  const spend = textBudget();
  const line = (cells: readonly Inline[], ignore: number): string => {
    const shown = cells.map((cell) => {
      const text = renderInline(typeof cell === "string" ? oneLine(cell) : cell, links, ignore);
      spend(text.length + 3);
      return text.replaceAll("\n", " ").replaceAll("|", "\\|");
    });
    if (header.length - cells.length <= MOST_PADDING) while (shown.length < header.length) shown.push("");
    // Joined in one step, so that no row is kept in pieces.
    return ["|", shown.join(" | "), "|"].join(" ");
  };
  return [line(header, BOLD), `|${" --- |".repeat(header.length)}`, ...rows.map((row) => line(row, 0))].join("\n");
}
