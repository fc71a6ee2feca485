import { describe, expect, it } from "vitest";
import { table, textOf } from "./support.js";

const flat = (kind, body, styles = "") =>
  `<office:document office:mimetype="application/vnd.oasis.opendocument.${kind}"><office:settings><config:config-item>4711</config:config-item></office:settings><office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
const row = (...cells) =>
  `<table:table-row>${cells.map((cell) => `<table:table-cell>${cell.startsWith("<") ? cell : `<text:p>${cell}</text:p>`}</table:table-cell>`).join("")}</table:table-row>`;
const chart = (styles = "") =>
  `<draw:frame><draw:object><loext:p/>${flat(
    "chart",
    `<chart:chart chart:class="chart:bar"><chart:axis chart:dimension="y" chart:style-name="y"/><table:table table:name="local">${row("", "Ripe")}${row("Pears", "0.07")}</table:table></chart:chart>`,
    styles,
  )}</draw:object></draw:frame>`;

describe("a flat OpenDocument file", () => {
  it.each(["text/html", "application/xml"])("gives its text and not its settings, as %s", async (type) => {
    const file = `<?xml version="1.0"?>\n${flat("text", "<text:p>Pears</text:p><text:p>Plums</text:p>")}`;
    expect(await textOf(file, { type })).toBe("Pears\n\nPlums");
  });

  it("keeps the rows after a chart", async () => {
    const rows = row("Farm", "Acres", chart()) + row("Hill", "4") + row("Dale", "9");
    expect(await textOf(flat("spreadsheet", `<table:table table:name="Land">${rows}</table:table>`))).toContain(
      table(["Farm", "Acres"], ["Hill", 4], ["Dale", 9]),
    );
  });
});

describe("an OpenDocument chart on an axis of percentages", () => {
  const axis = (look) =>
    `<number:percentage-style style:name="N1"/><style:style style:name="y" style:data-style-name="N1">${look}</style:style>`;

  it.each([
    ["has percentages", "", "7%"],
    ["keeps its values if it is stacked to 100%", '<style:chart-properties chart:percentage="true"/>', "0.07"],
  ])("%s", async (_, look, shown) => {
    expect(await textOf(flat("text", `<text:p>${chart(axis(look))}</text:p>`))).toContain(`| Pears | ${shown} |`);
  });
});
