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

/** A PDF with one page for each list of `[x, y, size, text]` runs. */
export function pdfOf(pages) {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  for (const runs of pages) {
    const stream = runs
      .map(([x, y, size, text]) => `BT /F ${size} Tf ${x} ${y} Td (${text.replace(/[()\\]/g, "\\$&")}) Tj ET`)
      .join("\n");
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${objects.length + 2} 0 R>>`,
    );
    objects.push(`<</Length ${stream.length}>>\nstream\n${stream}\nendstream`);
  }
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
