import { oneLine } from "../../../core/text.js";
import { childElements, type Element, textOf } from "../../html/parse/element.js";
import { escapeText } from "../../html/render/escape.js";
import { pipeTable } from "../tables/markdown.js";
import { attributeNamed, childrenNamed, elementsNamed, localName } from "../xml-tree.js";
import { lineNamed, lineOfRuns } from "./containers/parts.js";
import { showNumber } from "./workbooks/number-format.js";

const titleOf = (parent: Element | undefined): string => {
  const [title] = childrenNamed(parent, "title");
  return lineOfRuns(title) || lineNamed(title, "v");
};

const nameOf = (series: Element): string => lineNamed(childrenNamed(series, "tx")[0], "v");

/** A line with a chart's kind and labels, then the values that it was last drawn from. */
export function chartMarkdown(part: Element, withValues = true): string {
  const [chart] = elementsNamed(part, "chart");
  const plots = elementsNamed(chart, "plotarea").flatMap(childElements);
  const kind = plots.map((plot) => /^([a-z]+)(?:3d)?chart$/.exec(localName(plot))?.[1]).find(Boolean);
  const axes = plots.map(titleOf).filter(Boolean);
  const series = elementsNamed(chart, "ser");
  const names = series.map(nameOf).filter(Boolean);
  const caption = [
    [kind ? `${kind.charAt(0).toUpperCase()}${kind.slice(1)} chart` : "Chart", titleOf(chart)]
      .filter(Boolean)
      .join(": "),
    axes.length > 0 && `Axes: ${axes.join("; ")}`,
    !withValues && names.length > 0 && `Series: ${names.join("; ")}`,
  ];
  return [escapeText(caption.filter(Boolean).join(". ")), withValues && valuesOf(series)].filter(Boolean).join("\n\n");
}

function valuesOf(series: Element[]): string {
  // Each series of a scatter chart may have its own x values, so rows go by label as well as by place.
  const rows = new Map<string, string[]>();
  let labels = new Map<string, string>();
  series.forEach((one, column) => {
    const own = pointsOf(elementsNamed(one, "cat", "xval")[0]);
    if (own.size > 0) labels = own;
    for (const [place, value] of pointsOf(elementsNamed(one, "val", "yval")[0])) {
      const label = labels.get(place) ?? "";
      const row = rows.get(`${place} ${label}`) ?? [label];
      row[column + 1] = value;
      rows.set(`${place} ${label}`, row);
    }
  });
  const table = {
    header: ["", ...series.map(nameOf)],
    rows: [...rows.values()].map((row) => Array.from(row, (cell = "") => cell)),
  };
  return rows.size > 0 ? pipeTable(table, escapeText) : "";
}

function pointsOf(data: Element | undefined): Map<string, string> {
  const pattern = lineNamed(data, "formatcode");
  const points = new Map<string, string>();
  for (const point of elementsNamed(data, "pt")) {
    const [place, text] = [attributeNamed(point, "idx") ?? "", oneLine(textOf(point))];
    const shown = pattern && text && Number.isFinite(Number(text)) ? showNumber(Number(text), pattern) : text;
    // Labels in several levels come innermost first.
    points.set(place, [shown, points.get(place)].filter(Boolean).join(" / "));
  }
  return points;
}
