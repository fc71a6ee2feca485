// A line of code or JSON means what it does under the lines that enclose it.
import { entriesOf, type IndexedText } from "../document/text-index.js";
import { type Statement, statementsOf } from "../passages/statements.js";

const ONLY_BRACKETS = /^[[\]{},]+$/;
/** The member that tells a list's object from the others. */
const NAMING = /^"(?:\w+_)?(?:id|name|key|title|slug)":.*[^[{]$/i;

/** A text's statements, with each line of code under the one that it is indented from. */
export function nestedStatementsOf(source: IndexedText): Statement[] {
  const statements = statementsOf(source);
  const open: { indent: number; line: Statement }[] = [];
  const members = new Map<Statement, Statement[]>();
  for (const line of statements) {
    if (line.kind !== "code") open.length = 0;
    else {
      // A list's opening bracket may stand in its first item's indentation.
      const indent = source.text.slice(line.start, line.end).search(/[^\s[{]|[[{]\s*$/);
      while (open.length > 0 && open[open.length - 1].indent >= indent) open.pop();
      line.owner = open.at(-1)?.line ?? line.owner;
      if (line.owner && ONLY_BRACKETS.test(line.owner.text) && !members.get(line.owner)?.push(line))
        members.set(line.owner, [line]);
      open.push({ indent, line });
    }
  }
  // A bracket by itself names nothing.
  for (const [{ text, owner }, lines] of members) {
    const isListed = text === "{" && (owner ? owner.text.endsWith("[") : source.text.startsWith("["));
    const name = isListed ? (lines.find((line) => NAMING.test(line.text)) ?? lines[0]) : undefined;
    for (const line of lines) line.owner = name && name !== line && !/[[{]$/.test(name.text) ? name : owner;
  }
  const isJson = [...entriesOf(source.index)].some(({ kind }) => kind === "json");
  return isJson ? statements.filter(({ text }) => !ONLY_BRACKETS.test(text)) : statements;
}
