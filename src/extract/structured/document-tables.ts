import { Lexer, type Token } from "marked";
import { readTextData, type TextData } from "./from-text.js";

/** The data in a document that a format has written as Markdown. Only what it made a table is one. */
export function readDocumentData(markdown: string): TextData {
  const { tables, ...rest } = readTextData(markdown, []);
  const plainTables = tables.map(({ caption, header, rows }) => ({
    caption: caption && plainText(caption),
    header: header.map(plainText),
    rows: rows.map((cells) => cells.map(plainText)),
  }));
  return { ...rest, tables: plainTables };
}

function plainText(markdown: string): string {
  return /[*_`\\[~]/.test(markdown)
    ? Lexer.lexInline(markdown.replace(/\[\^c?\d+\]/g, ""))
        .map(textOf)
        .join("")
    : markdown;
}

function textOf(token: Token): string {
  if (token.type === "escape" || token.type === "codespan") return token.text;
  const isMarkup = /^(?:strong|em)$/.test(token.type) || (token.type === "link" && token.raw.startsWith("["));
  return isMarkup && "tokens" in token && token.tokens ? token.tokens.map(textOf).join("") : token.raw;
}
