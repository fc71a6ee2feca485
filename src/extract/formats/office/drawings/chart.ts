import { posix } from "node:path";
import { oneLine } from "../../../../core/text.js";
import { type Block, paragraph, type Table } from "../../../../document/model.js";
import { childElements, type Element, textOf } from "../../../markup/element.js";
import { attributeNamed, childrenNamed, elementsNamed, isOn, localName } from "../../../markup/xml-tree.js";
import type { Zip } from "../../archives/zip.js";
import { childAt, lineNamed, lineOfRuns, switchAt, valueAt, xmlOf } from "../containers/parts.js";
import { showNumber } from "../workbooks/number-format.js";

interface Chart {
  kind: string | undefined;
  title: string;
  axes: string[];
  table: Table;
}

const titleOf = (parent: Element | undefined): string => {
  const [title] = childrenNamed(parent, "title");
  return lineOfRuns(title) || lineNamed(title, "v");
};

const nameOf = (series: Element): string => lineNamed(childrenNamed(series, "tx")[0], "v");

/** Its values are cells of this workbook, and not typed in or linked from another. */
const drawsOwnCells = (series: Element): boolean =>
  /^[^[]+$/.test(lineNamed(elementsNamed(series, "val", "yval")[0], "f"));

/** A line with a chart's kind and labels, then the values that it was last drawn from. Empty if it has none. */
export function blocksOfChart(part: Element, withValues = true): Block[] {
  const [chart] = elementsNamed(part, "chart");
  const plots = elementsNamed(chart, "plotarea").flatMap(childElements);
  const kind = plots.map((plot) => /^([a-z]+)(?:3d)?chart$/.exec(localName(plot))?.[1]).find(Boolean);
  const axes = plots.map(titleOf).filter(Boolean);
  const series = elementsNamed(chart, "ser");
  if (series.length === 0) return [];
  return describe(
    { kind, title: titleOf(chart), axes, table: tableOfSeries(series) },
    withValues || !series.every(drawsOwnCells),
  );
}

/** The same for the chart that an OpenDocument `object` element names. Empty if that is no chart. */
export function blocksOfOdfChart(zip: Zip, object: Element | undefined, withValues = true): Block[] {
  const part = posix.join(attributeNamed(object, "href") ?? "none", "content.xml");
  const content = xmlOf(zip, part);
  const [chart] = elementsNamed(elementsNamed(content, "chart")[0], "chart");
  if (!chart) return [];
  const textIn = (parent: Element): string => lineNamed(parent, "p").replace(/^NaN$/, "");
  const [header = [], ...rows] = elementsNamed(chart, "table-row").map((row) => childElements(row).map(textIn));
  // The table has only the serial numbers of dates.
  if (elementsNamed(chart, "date-scale").length > 0)
    for (const row of rows) if (/^\d{5}$/.test(row[0])) row[0] = showNumber(Number(row[0]), "yyyy-mm-dd");
  if (isInPercent(content))
    for (const row of rows)
      for (let at = 1; at < row.length; at++)
        if (row[at] && Number.isFinite(Number(row[at]))) row[at] = `${showNumber(Number(row[at]) * 100, "")}%`;
  const title = childrenNamed(chart, "title").map(textIn).join("");
  const axes = elementsNamed(chart, "axis").map(textIn).filter(Boolean);
  const kind = /^chart:(\w+)$/.exec(attributeNamed(chart, "class") ?? "")?.[1];
  return describe({ kind, title, axes, table: { kind: "table", header, rows } }, withValues);
}

/** Every series is formatted as a percentage, or stands on an axis that is. The table has only the fractions. */
function isInPercent(content: Element): boolean {
  const nameOfStyle = (style: Element): string | undefined => attributeNamed(style, "name");
  const formats = elementsNamed(content, "percentage-style").map(nameOfStyle);
  const styles = elementsNamed(content, "style")
    .filter((style) => formats.includes(attributeNamed(style, "data-style-name")))
    .map(nameOfStyle);
  const areAll = (parts: Element[]): boolean =>
    parts.length > 0 && parts.every((part) => styles.includes(attributeNamed(part, "style-name")));
  // Bars that are stacked to 100% have such an axis whatever their values are, and a scatter chart has x values too.
  const isAxisOfAll = !elementsNamed(content, "chart-properties").some(
    (look) => attributeNamed(look, "percentage") === "true",
  );
  const axes = elementsNamed(content, "axis").filter((axis) => attributeNamed(axis, "dimension") === "y");
  return (
    elementsNamed(content, "domain").length === 0 &&
    (areAll(elementsNamed(content, "series")) || (isAxisOfAll && areAll(axes)))
  );
}

function describe({ kind, title, axes, table }: Chart, withValues: boolean): Block[] {
  const name = kind ? `${kind.charAt(0).toUpperCase()}${kind.slice(1)} chart` : "Chart";
  const series = table.header.filter(Boolean);
  const caption = [
    title ? `${name}: ${title}` : name,
    axes.length > 0 && `Axes: ${axes.join("; ")}`,
    !withValues && series.length > 0 && `Series: ${series.join("; ")}`,
  ];
  return [paragraph(caption.filter(Boolean).join(". ")), ...(withValues && table.rows.length > 0 ? [table] : [])];
}

function tableOfSeries(series: Element[]): Table {
  const header = [""];
  // Each series of a scatter chart may have its own x values, so rows go by label as well as by place.
  const rows = new Map<string, string[]>();
  let labels = new Map<string, string>();
  for (const one of series) {
    const own = pointsOf(elementsNamed(one, "cat", "xval")[0]);
    if (own.size > 0) labels = own;
    const rowAt = (place: string): string[] => {
      const key = `${place} ${labels.get(place)}`;
      const row = rows.get(key) ?? [labels.get(place) ?? ""];
      rows.set(key, row);
      return row;
    };
    // A gap in the first series must not move its row to the end.
    for (const place of own.keys()) rowAt(place);
    const name = nameOf(one);
    const columns: [string, Map<string, string>][] = [
      [name, pointsOf(elementsNamed(one, "val", "yval")[0], patternOfLabels(one))],
      [`${name} (size)`, pointsOf(childAt(one, "bubblesize"))],
      [`${name} (label)`, typedLabelsOf(one)],
    ];
    for (const [title, points] of columns.filter(([, { size }], at) => at === 0 || size > 0)) {
      for (const [place, value] of points) rowAt(place)[header.length] = value;
      header.push(title.trim());
    }
  }
  const filled = [...rows.values()].filter(({ length }) => length > 1);
  return { kind: "table", header, rows: filled.map((row) => Array.from(row, (cell = "") => cell)) };
}

/** How the values are written on the chart, which is often the only place that has their unit. */
function patternOfLabels(series: Element): string | undefined {
  const labels = childAt(series, "dlbls") ?? childAt(series.parent, "dlbls");
  const format = childAt(labels, "numfmt");
  const isOfValues = switchAt(labels, "showval") && !switchAt(labels, "showpercent");
  // Display units divide a value before it is formatted.
  const isScaled = elementsNamed(series.parent?.parent, "dispunits").length > 0;
  return isOfValues && !isScaled && !isOn(format, "sourcelinked") ? attributeNamed(format, "formatcode") : undefined;
}

/** What was written beside single points, or taken for them from cells. A field only repeats a value. */
function typedLabelsOf(series: Element): Map<string, string> {
  const labels = pointsOf(elementsNamed(series, "datalabelsrange")[0]);
  for (const label of elementsNamed(series, "dlbl")) {
    const typed = oneLine(elementsNamed(childAt(label, "tx"), "r").map(textOf).join(""));
    if (/[\p{L}\p{N}]/u.test(typed)) labels.set(valueAt(label, "idx") ?? "", typed);
  }
  return labels;
}

function pointsOf(data: Element | undefined, pattern = lineNamed(data, "formatcode")): Map<string, string> {
  const pointsIn = (level: Element | undefined): Map<string, string> =>
    new Map(
      elementsNamed(level, "pt").map((point) => {
        const text = oneLine(textOf(point));
        const shown = pattern && text && Number.isFinite(Number(text)) ? showNumber(Number(text), pattern) : text;
        return [attributeNamed(point, "idx") ?? "", shown];
      }),
    );
  // Labels in several levels come innermost first, and an outer one only at the first of its points.
  const [innermost = data, ...outer] = elementsNamed(data, "lvl");
  const points = pointsIn(innermost);
  for (const groups of outer.map(pointsIn)) {
    let group = "";
    for (const place of [...new Set([...points.keys(), ...groups.keys()])].sort((a, b) => Number(a) - Number(b))) {
      group = groups.get(place) ?? group;
      points.set(place, [group, points.get(place)].filter(Boolean).join(" / "));
    }
  }
  return points;
}
