import { parseDay } from "../../../core/dates.js";
import type { Diagnose } from "../../../core/diagnostics.js";
import { WebError } from "../../../core/errors.js";
import { noteOf } from "../../../core/notes.js";
import { clip, isRecord } from "../../../core/text.js";
import { headerText } from "../../metadata.js";
import { type Reading, readingOf } from "../../reading.js";
import { bodySize, layOutPage, type PlacedText } from "./layout.js";

type PdfDocument = Awaited<ReturnType<typeof import("unpdf").getDocumentProxy>>;

/** A PDF's text, under a `## Page N` heading for each page. */
export async function readPdf(bytes: Uint8Array, diagnose: Diagnose): Promise<Reading> {
  const pdf = await open(bytes);
  try {
    const skip = (error: unknown): never[] => {
      diagnose("Part of a PDF could not be read", error);
      return [];
    };
    const pages: PlacedText[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) pages.push(await readPage(pdf, number).catch(skip));
    const reading = assemble(pages);
    const info: unknown = (await pdf.getMetadata().catch((error: unknown) => void skip(error)))?.info;
    const field = (name: string): string | undefined =>
      isRecord(info) && typeof info[name] === "string" ? info[name] : undefined;
    const published = parseDay(/^(?:D:)?(\d{8})/.exec(field("CreationDate") ?? "")?.[1]) ?? null;
    if (published)
      reading.notes.push(
        noteOf("caveat", "The date is when the PDF file was made, which may not be when it was published."),
      );
    return {
      ...reading,
      title: headerText(field("Title")),
      author: headerText(field("Author")),
      published,
      language: headerText(field("Language")),
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function open(bytes: Uint8Array): Promise<PdfDocument> {
  const { getDocumentProxy } = await import("unpdf");
  try {
    // PDF.js takes over the buffer that it is given, so it gets a copy.
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, useSystemFonts: false });
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw new WebError(
      "unsupported_content",
      `The PDF is ${isLocked ? "locked with a password" : "damaged or cut short"}, so it cannot be read. Look for another copy.`,
      { cause: error },
    );
  }
}

async function readPage(pdf: PdfDocument, number: number): Promise<PlacedText[]> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  page.cleanup();
  return items.flatMap((item) => {
    if (!("str" in item)) return [];
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[] = item.transform;
    // Measured along and across the writing direction, so that a rotated page reads like any other.
    const scale = Math.hypot(a, b) || 1;
    return [
      {
        text: item.str,
        x: (x * a + y * b) / scale,
        y: (y * a - x * b) / scale,
        width: item.width,
        size: Math.hypot(c, d),
      },
    ];
  });
}

function assemble(pages: PlacedText[][]): Reading {
  const usualSize = bodySize(pages.flat());
  const reading = readingOf("");
  const blank: number[] = [];
  pages.forEach((runs, index) => {
    const text = layOutPage(runs, usualSize);
    if (text === "") blank.push(index + 1);
    else {
      if (reading.text !== "") reading.text += "\n\n";
      reading.anchors.push([`page=${index + 1}`, reading.text.length]);
      reading.text += `## Page ${index + 1}\n\n${text}`;
    }
  });
  if (reading.text === "") {
    throw new WebError(
      "unsupported_content",
      "The PDF has no text: it is scanned or holds only images, and would need OCR. Look for a text version.",
    );
  }
  if (blank.length > 0)
    reading.notes.push(
      noteOf(
        "omission",
        `No text was found on page ${clip(blank.join(", "), 80)} of ${pages.length}: blank, scanned or images only.`,
      ),
    );
  return reading;
}
