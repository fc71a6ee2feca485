const GROWERS = [
  "The orchard keeper",
  "An early picker",
  "The cider maker",
  "Each tenant farmer",
  "A travelling grafter",
];
const TASKS = [
  "prunes the oldest trees before the sap begins to rise",
  "weighs the crop from the south slope",
  "checks the young grafts for canker",
  "moves the hives nearer to the blossom",
  "turns the stored fruit on its racks",
  "mends the deer fence along the lane",
  "notes the first frost of the autumn",
];

/** A paragraph of plain prose, different for each number. */
export function paragraph(number, sentences = 5) {
  const sentence = (n) => `${GROWERS[n % 5]} ${TASKS[n % 7]}, as entry ${n + 1} of the estate book records.`;
  return Array.from({ length: sentences }, (_, index) => sentence(number * sentences + index)).join(" ");
}

/** An article with site chrome around it, and `inner` between its two paragraphs. */
export function articlePage(inner = "", head = "") {
  return `<!doctype html><html lang="en"><head><title>Orchard year</title>${head}</head><body>
<header><nav><ul><li><a href="/">Front page</a><li><a href="/visit">Visit us</a><li><a href="/account">My account</a></ul></nav></header>
<main><article><h1>Orchard year</h1><p>${paragraph(0)}</p>${inner}<p>${paragraph(1)}</p></article></main>
<footer><a href="/cookies">Cookie settings</a> <a href="/legal">Legal notice</a></footer></body></html>`;
}

export const pdfStream = (text, keys = "") => `<<${keys}/Length ${text.length}>>\nstream\n${text}\nendstream`;

/**
 * A PDF with one page for each list of `[x, y, size, text, font]` runs and strings of drawing operators. /F is
 * Helvetica and /B its bold. Page N is object 2 + 2N, and `extra` objects follow the last page's content.
 */
export function pdfOf(pages, { catalog = "", page = "", resources = "", fonts = "", extra = [] } = {}) {
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`,
    `<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>${fonts}>>`,
  ];
  const draw = ([x, y, size, text, font = "F"]) =>
    `BT /${font} ${size} Tf ${x} ${y} Td (${text.replace(/[()\\]/g, "\\$&")}) Tj ET`;
  for (const runs of pages) {
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font 3 0 R${resources}>>/Contents ${objects.length + 2} 0 R${page}>>`,
    );
    objects.push(pdfStream(runs.map((run) => (typeof run === "string" ? run : draw(run))).join("\n")));
  }
  objects.push(...extra);
  let file = "%PDF-1.4\n";
  const offsets = objects.map((object, index) => {
    const offset = file.length;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const size = objects.length + 1;
  return Buffer.from(
    `${file}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}trailer\n<</Size ${size}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF`,
    "latin1",
  );
}

/** The runs of a table with no rules, drawn row by row. */
export function pdfTable(rows, { top = 700, columns = [72, 250, 350, 450] } = {}) {
  return rows.flatMap((row, index) =>
    row.flatMap((text, column) => (text ? [[columns[column], top - 14 * index, 10, text]] : [])),
  );
}
