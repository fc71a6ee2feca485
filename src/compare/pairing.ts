// Which statement of an earlier text became which of a later one.
import { cellsOf, ownersOf, type Statement } from "../passages/statements.js";
import { pairAlike } from "./likeness.js";
import { keyOf, keyWithoutFigures, tokensOf } from "./tokens.js";

export interface Unit {
  statement: Statement;
  /** Its place in its text. */
  at: number;
  tokens: string[];
  key: string;
  /** The key of the heading, item or term that it stands under. */
  under: string;
  /** What those under it have as `under`. For a line of code, that is its whole path. */
  path: string;
  /** What it is known by while its values change: a row's first cells, a member's name, a record's first member. */
  label: string | undefined;
  /** Its counterpart in the other text. */
  partner: Unit | undefined;
  /** The other text has the same words, though perhaps not as one statement. */
  isKept: boolean;
}

/** So few words, such as "Sold out", say another thing under another heading. */
const FRAGMENT_TOKENS = 4;
/** A line such as "Status: open" is first looked for under its own heading, and only then elsewhere. */
const SHORT_TOKENS = 12;
/** How many statements one may have been broken into. */
const LONGEST_RUN = 4;
const LEAST_SHARED_IN_PLACE = 0.4;
const LONGEST_PATH = 400;
/** Where more rows of the two texts start alike, as in "France | 2021", the next cell is part of their name. */
const MOST_NAMESAKES = 4;
const MOST_NAMING_CELLS = 4;
const FOOTNOTE_MARKS = /(?<=\p{L}:?) ?(?:\(\w\),?)+\s*$/u;
const MEMBER = /^"[^"]*":|(?<=^\[?)\{"[^"]*":[^,]*,/;

export function unitsOf(statements: readonly Statement[]): Unit[] {
  const keys = new Map<Statement | undefined, string>();
  return statements.map((statement, at) => {
    const all = tokensOf(statement);
    // A PDF's empty cells come and go with its layout.
    const tokens = statement.page ? all.filter((token) => token !== "|") : all;
    const key = keyOf(tokens);
    const under = keys.get(ownerOf(statement)) ?? "";
    const path = statement.kind === "code" ? `${under}\n${key}`.slice(-LONGEST_PATH) : key;
    keys.set(statement, path);
    return { statement, at, tokens, key, under, path, label: labelOf(statement), partner: undefined, isKept: false };
  });
}

const ownerOf = ({ owner }: Statement): Statement | undefined => (owner?.kind === "header" ? owner.owner : owner);

function labelOf(statement: Statement, cells = 1): string | undefined {
  if (statement.kind === "code") return MEMBER.exec(statement.text)?.[0];
  if (statement.kind !== "row") return undefined;
  return cellsOf(statement).slice(0, cells).join("|").replace(FOOTNOTE_MARKS, "").trim().toLowerCase();
}

function widenLabels(units: readonly Unit[]): void {
  let rows = units.filter(({ statement }) => statement.kind === "row" && !statement.page);
  const nameOf = ({ under, label }: Unit): string => `${under}\n${label}`;
  for (let cells = 2; cells <= MOST_NAMING_CELLS; cells++) {
    const counts = new Map<string, number>();
    for (const row of rows) counts.set(nameOf(row), (counts.get(nameOf(row)) ?? 0) + 1);
    rows = rows.filter(
      (row) => (counts.get(nameOf(row)) ?? 0) > MOST_NAMESAKES && cellsOf(row.statement).length > cells,
    );
    for (const row of rows) row.label = labelOf(row.statement, cells);
  }
}

/** A sentence says the same wherever it stands. A row, a list's item, a subheading or an indented line speaks of what it is under. */
function needsOwner({ tokens, statement: { kind, text, page, owner } }: Unit): boolean {
  if (page) return false;
  if (kind === "prose") return tokens.length < FRAGMENT_TOKENS || !/[.!?:。！？][)"”’]?$/.test(text);
  return kind === "row" || kind === "title" || (kind === "code" && owner?.kind === "code");
}

const isFree = ({ partner, isKept }: Unit): boolean => !partner && !isKept;

/** From the surest sign to the weakest, so that no likeness takes a statement from its own twin. */
export function pairUnits(earlier: readonly Unit[], later: readonly Unit[]): void {
  const pairBy = (keyOfUnit: (unit: Unit) => string | undefined): void => pairEqual(earlier, later, keyOfUnit);
  const alike = (isWanted: (unit: Unit) => boolean, mustShareOwner: boolean): void => {
    const [older, newer] = [earlier, later].map((units) => units.filter((unit) => isFree(unit) && isWanted(unit)));
    pairAlike(older, newer, mustShareOwner);
  };
  const [earlierKeys, laterKeys] = [earlier, later].map(
    (units) => new Set(units.flatMap(({ key, path }) => (path === key ? key : [key, path]))),
  );
  const isInBoth = (key: string): boolean => earlierKeys.has(key) && laterKeys.has(key);
  const placeOf = ({ statement: { kind, owner }, under }: Unit): string =>
    kind === "code" ? under : `${owner?.owner?.text}\n${owner?.text}`;

  widenLabels([...earlier, ...later]);
  pairBy((unit) => `${placeOf(unit)}\n${unit.key}`);
  pairBy(({ under, key }) => `${under}\n${key}`);
  pairBy(({ statement, under, label }) => (statement.kind === "code" && label ? `${under}\n${label}` : undefined));
  // Two prices that changed places have not just moved.
  pairBy((unit) => (isInBoth(unit.key) && !unit.statement.page ? `${unit.under}\n${rowShapeOf(unit)}` : undefined));
  alike(
    ({ tokens, key, statement }) =>
      tokens.length <= SHORT_TOKENS && isInBoth(key) && !statement.page && statement.kind !== "title",
    true,
  );
  // A paragraph may have come between a list and the line that led into it.
  const [earlierOwners, laterOwners] = [earlier, later].map((units) => new Set(units.map(({ under }) => under)));
  pairBy(({ statement, under, key }) => {
    if (statement.page || statement.kind === "code") return undefined;
    const title = ownersOf(statement).findLast(({ kind }) => kind === "title");
    const isHeld = ownerOf(statement) !== title && earlierOwners.has(under) && laterOwners.has(under);
    return isHeld ? undefined : `${title?.text}\n${key}`;
  });
  pairBy((unit) => (needsOwner(unit) && isInBoth(unit.under) ? undefined : unit.key));
  keepRecut(earlier, later);
  // Pages repeat their tables' headers, and their headings, wherever they happen to break.
  for (const unit of [...earlier, ...later])
    unit.isKept ||=
      !unit.partner && isInBoth(unit.key) && (unit.statement.page !== undefined || unit.statement.kind === "header");
  pairBy((unit) => `${unit.under}\n${rowShapeOf(unit)}`);
  alike(() => true, false);
  pairInGaps(earlier, later);
}

/** A row is known by its label, even where that is a figure. */
function rowShapeOf({ label = "", tokens }: Unit): string {
  return `${label}\n${keyWithoutFigures(tokens)}`;
}

/** Units with one key are paired in their order. */
function pairEqual(
  earlier: readonly Unit[],
  later: readonly Unit[],
  keyOfUnit: (unit: Unit) => string | undefined,
): void {
  const waiting = new Map<string | undefined, Unit[]>();
  for (const unit of earlier.filter(isFree).reverse()) {
    const key = keyOfUnit(unit);
    if (key !== undefined && !waiting.get(key)?.push(unit)) waiting.set(key, [unit]);
  }
  for (const unit of later.filter(isFree)) {
    unit.partner = waiting.get(keyOfUnit(unit))?.pop();
    if (unit.partner) unit.partner.partner = unit;
  }
}

/** The same words may be one statement in one text and several in the other. */
function keepRecut(earlier: readonly Unit[], later: readonly Unit[]): void {
  const known = new Map<string, Unit[]>(runsOf(earlier));
  for (const [key, run] of runsOf(later)) {
    const old = known.get(key) ?? run;
    const both = [...run, ...old];
    if (old[0].key !== run[0].key && both.every(isFree)) for (const unit of both) unit.isKept = true;
  }
}

function* runsOf(units: readonly Unit[]): Generator<[string, Unit[]]> {
  for (let first = 0; first < units.length; first++) {
    let key = "";
    for (let last = first; last < Math.min(units.length, first + LONGEST_RUN) && isFree(units[last]); last++) {
      key += units[last].key;
      yield [key, units.slice(first, last + 1)];
    }
  }
}

/** One statement that stands where one other did, between the same neighbours, replaces it if they have anything in common. */
function pairInGaps(earlier: readonly Unit[], later: readonly Unit[]): void {
  for (const unit of later.filter(isFree)) {
    const [before, after] = [later[unit.at - 1], later[unit.at + 1]];
    const at = before ? (before.partner?.at ?? Number.NaN) + 1 : 0;
    const old = earlier[at];
    if (!old || !isFree(old) || earlier[at + 1] !== after?.partner || old.statement.kind !== unit.statement.kind)
      continue;
    if (old.key === unit.key && unit.statement.kind === "code") continue;
    const shared = unit.tokens.filter((token) => token !== "|" && old.tokens.includes(token)).length;
    const longest = Math.max(unit.tokens.length, old.tokens.length);
    const isValue = longest < FRAGMENT_TOKENS && unit.statement.kind === "prose";
    if (isValue || (unit.statement.kind !== "row" && shared >= longest * LEAST_SHARED_IN_PLACE))
      [unit.partner, old.partner] = [old, unit];
  }
}
