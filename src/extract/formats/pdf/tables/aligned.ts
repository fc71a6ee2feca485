// Tables whose cells are told apart by alignment, with few rules or none.
import { boxAround, isUpright, overlapX, type Rect, splitWhere, widthOf } from "../geometry.js";
import { joinPieces, type LinePiece, linesOf } from "../lines.js";
import { columnsOf, divided, inColumns, pieceWithin } from "./columns.js";
import { headerDepth, headersOf, overTheirColumns } from "./header.js";
import { isPlausible } from "./plausible.js";
import { rowsOf } from "./rows.js";
import { cellOf, type FoundTable, isFigure, tableOf, textsOf } from "./table.js";

const MOST_PIECES = 3000;

/** `isVouchedFor`: rules say that there is a table here, so it need not have figures. */
export function alignedTable(
  pieces: LinePiece[],
  rules: readonly Rect[],
  isVouchedFor: boolean,
): FoundTable | undefined {
  if (pieces.length > MOST_PIECES) return undefined;
  const box = boxAround(pieces);
  const floors = rules.filter(
    (rule) => !isUpright(rule) && overlapX(rule, box) > 0 && rule.top > box.top && rule.top < box.bottom,
  );
  const lines = linesOf(pieces).map(withSignsAttached);
  const depth = headerDepth(lines, floors);
  const body = lines.slice(depth);
  const bodyPieces = body.flat();
  const names = overTheirColumns(lines.slice(0, depth), body);
  const columns = columnsOf([...body, ...names.slice(-1)].filter((line) => line.length > 1)).filter((column) =>
    bodyPieces.some((piece) => piece.left < column.right && piece.right > column.left),
  );
  if (columns.length < 2) return undefined;
  const rows = rowsOf(
    body.map((line) =>
      inColumns(
        line.flatMap((piece) => divided(piece, columns, isFigure)),
        columns,
      ),
    ),
    floors.filter((rule) => overlapX(rule, box) > widthOf(box) * 0.4),
    columns,
  );
  const cells = rows.map((row) => row.map(cellOf));
  const texts = cells.map(textsOf);
  const cuts = columns.slice(1).map(({ left }, index) => (left + columns[index].right) / 2);
  const found = tableOf(box, headersOf(names, columns, floors), cells, cuts, pieces);
  return isPlausible(rows, texts, textsOf(found.table.header), isVouchedFor) ? found : undefined;
}

/** Accounts set a currency sign at its column's left edge, and a closing bracket or a percent sign past its right. */
function withSignsAttached(line: readonly LinePiece[]): LinePiece[] {
  const parts = line.flatMap((piece): LinePiece[] => {
    const [, figure, sign] = /^(.*[\d)%—]) ?([$£¥])$/.exec(piece.text) ?? [];
    if (!figure || !sign) return [piece];
    const { left, right, size } = piece;
    return [
      pieceWithin(piece, figure, { left, right: right - size }),
      pieceWithin(piece, sign, { left: right - size / 2, right }),
    ];
  });
  return splitWhere(parts, (piece, previous) => {
    const opens =
      (/^[$£¥€]$/.test(previous.text) && isFigure(piece.text)) ||
      (/^[•▪●◦]$/.test(previous.text) && /\p{L}/u.test(piece.text));
    return !opens && !(/^(?:\)|\)?%\)?|(?:\([a-z]\))+)$/.test(piece.text) && isFigure(previous.text));
  }).map((group) => joinPieces(group));
}
