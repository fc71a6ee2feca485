// Pages are generated as trees, written as HTML, and expected back from the reference CommonMark parser.
import { Parser } from "commonmark";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readHtml } from "../../src/extract/html/page.js";

const RUNS = { seed: 20261225, numRuns: 600 };
// TeX is left out: between dollar signs it is written as it stands, which CommonMark alone doesn't know of.
const SCRAPS = [
  ..."pear plum 梨 é 7 1. 12) - + * ** _ __ ` `` ``` ~~~ # ## > < <b> </i> <!-- <a@b.c> [ ] [x]: ]( ( ) ! & &amp; &#35;".split(
    " ",
  ),
  ...'\\a \\* \\\\a | = === --- : . , " “ 。 % / 😀'.split(" "),
];
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const words = fc
  .array(fc.tuple(fc.constantFrom(...SCRAPS), fc.constantFrom("", " ")), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.flat().join(""));
const code = fc
  .array(fc.oneof(words, fc.constantFrom("\n", "\n\n\n", "\n    ", "\t")))
  .map((parts) => `a${parts.join("")}z`);

const { block } = fc.letrec((tie) => {
  const several = (name, maxLength) => fc.array(tie(name), { minLength: 1, maxLength });
  const node = (tags, children) => fc.record({ tag: fc.constantFrom(...tags), children });
  return {
    inline: fc.oneof(
      { maxDepth: 2, depthIdentifier: "inline" },
      words,
      words,
      node(["b", "i", "span", "code", "a"], several("inline", 3)),
      fc.constant({ tag: "br", children: [" pear"] }),
    ),
    line: several("inline", 4).map((children) => [...children, "."]),
    block: fc.oneof(
      { maxDepth: 3, depthIdentifier: "block" },
      node(["p"], tie("line")),
      // A paragraph that is only code with line breaks is meant to become a code block.
      node(["p", "h2"], several("inline", 3)).filter(({ children }) => children[0].tag !== "code"),
      node(["pre"], fc.tuple(code)),
      node(["blockquote"], several("block", 3)),
      node(["ul", "ol", "ol start=99"], fc.array(node(["li"], several("block", 2)), { minLength: 1, maxLength: 2 })),
      node(["dl"], fc.tuple(node(["dt"], several("inline", 3)), node(["dd"], several("block", 2)))),
    ),
  };
});

function htmlOf(node) {
  if (typeof node === "string") return escaped(node);
  const inner = node.children.map(htmlOf).join("");
  if (node.tag === "br") return `<br>${inner}`;
  return `<${node.tag}${node.tag === "a" ? ' href="/x_(y)"' : ""}>${inner}</${node.tag.split(" ")[0]}>`;
}

const textOf = (node) => (typeof node === "string" ? node : node.children.map(textOf).join(""));
/** Spaces are put between boxes on purpose, so they are not compared. */
const dense = (text) => text.replace(/\s/g, "");
/** Inside a list item the parser empties a line of spaces. */
const withBareBlankLines = (text) => text.replace(/^[ \t]+$/gm, "");
const codeIn = (node) =>
  typeof node === "string" ? "" : node.tag === "code" ? textOf(node) : node.children.map(codeIn).join("");

/** Each paragraph, heading and code block, with the quotes and items that it stands in. */
function expectedLeaves(node, path = "") {
  const { tag, children } = node;
  if (tag === "pre") return [{ path, type: "code_block", text: withBareBlankLines(`${textOf(node)}\n`) }];
  if (/^(p|h2|dt)$/.test(tag))
    return [
      { path, type: tag === "h2" ? "heading" : "paragraph", text: dense(textOf(node)), code: dense(codeIn(node)) },
    ];
  // An item with a heading is a card, and a definition that is a list or opens with code needs no bullet.
  const isCard = tag === "li" && node.isBulleted && children.some((child) => child.tag === "h2");
  const isBare = tag === "dd" && (children[0].tag === "pre" || children.every((child) => /^[uo]l/.test(child.tag)));
  const step = tag === "blockquote" ? ">" : /^(li|dd)$/.test(tag) && !isCard && !isBare ? "-" : "";
  return children.flatMap((child) => expectedLeaves({ ...child, isBulleted: tag === "ul" }, path + step));
}

function childrenOf(node) {
  const children = [];
  for (let child = node.firstChild; child; child = child.next) children.push(child);
  return children;
}

function literalOf(node, only) {
  if (node.type === "link") expect(node.destination).toBe("https://a.test/x_(y)");
  if (/html|image/.test(node.type)) return `(${node.type})`;
  const own = only === undefined || node.type === only ? (node.literal ?? "") : "";
  return (
    own +
    childrenOf(node)
      .map((child) => literalOf(child, only))
      .join("")
  );
}

function parsedLeaves(node, path = "") {
  const { type } = node;
  if (type === "code_block") return [{ path, type, text: withBareBlankLines(node.literal) }];
  if (!/^(document|list|item|block_quote)$/.test(type))
    return [{ path, type, text: dense(literalOf(node)), code: dense(literalOf(node, "code")) }];
  const step = { item: "-", block_quote: ">" }[type] ?? "";
  return childrenOf(node).flatMap((child) => parsedLeaves(child, path + step));
}

it("reads back through CommonMark with the same text, code and nesting", () => {
  const property = fc.property(fc.array(block, { minLength: 1, maxLength: 3 }), (blocks) => {
    const html = blocks.map(htmlOf).join("");
    const { text } = readHtml(html, { url: "https://a.test/", mode: "full", isBare: true }).reading;
    expect(parsedLeaves(new Parser().parse(text)), `${html}\n${text}\n`).toEqual(
      blocks.flatMap((node) => expectedLeaves(node)),
    );
  });
  fc.assert(property, RUNS);
});
