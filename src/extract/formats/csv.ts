import { lazy } from "../../core/lazy.js";
import { TEXT_LIMIT } from "../../core/limits.js";
import { setFiguresApart } from "../../document/tables/cells.js";
import { sourceText } from "../decode.js";
import type { Format } from "./format.js";

const reader = lazy(() => import("./csv-reader.js"));

export const csv: Format = {
  name: "CSV",
  kind: "text",
  extensions: { csv: "text/csv", tsv: "text/tab-separated-values" },
  maxBytes: TEXT_LIMIT,
  needsWorker: false,
  detect({ mediaType, extension, head, isHtmlDocument }) {
    if (/[/-](?:[ct]sv|(?:comma|tab)-separated-values)$/.test(mediaType)) return !isHtmlDocument;
    // Windows servers send CSV under Excel's type.
    const isNamed = extension === "csv" || extension === "tsv" || mediaType === "application/vnd.ms-excel";
    return (isNamed || /^"?sep=.\W/.test(head)) && !/^[<{]|^\[\s*[[{]/.test(head) && !mediaType.includes("markdown");
  },
  async read(request) {
    const document = (await reader()).readCsv(sourceText(request), request.forSql);
    if (!request.forSql) for (const block of document.blocks) if (block.kind === "table") setFiguresApart(block);
    return { document };
  },
};
