// An open PDF, and its pages as PDFium holds them.

import { WebError } from "../../../../core/errors.js";
import type { Pdfium } from "./pdfium.js";
import type { View } from "./render.js";
import { streamAt } from "./streams.js";

const PASSWORD_ERRORS = [4, 5];

/** PDFium can call only functions in its own table, which never shrinks, so one serves every file. */
let blockReader: number | undefined;
const openFiles = new Map<number, PdfFile>();

export class PdfFile {
  readonly handle: number;
  readonly pageCount: number;
  /** Zero if the file has no form. */
  readonly form: number = 0;
  /** Some drawing that has been loaded belongs to a layer. */
  hasLayeredDrawings = false;
  /** The layers that have been seen to show. */
  readonly layersOn = new Set<string>();
  /** The files that are attached to the pages that have been read. */
  readonly pinned = new Set<number>();
  /** The page that is loaded, unless something has been taken out of it. */
  lastView: (View & { number: number }) | undefined;
  private readonly access: number;
  private readonly formInfo: number = 0;
  /** Assumed until the file is open, so that nothing is checked before then. */
  private isEncrypted = true;
  private seen = { broken: 0, streams: 0, junk: 0 };
  private page = 0;

  constructor(
    readonly pdfium: Pdfium,
    private readonly bytes: Buffer,
  ) {
    const { api, runtime } = pdfium;
    blockReader ??= runtime.addFunction(
      (id: number, start: number, buffer: number, length: number) => openFiles.get(id)?.give(start, buffer, length),
      "iiiii",
    );
    // An FPDF_FILEACCESS: the file's length, the function that reads it, and that function's first argument.
    this.access = api.malloc(12);
    new Int32Array(api.memory.buffer, this.access, 3).set([bytes.length, blockReader ?? 0, this.access]);
    openFiles.set(this.access, this);
    this.handle = api.FPDF_LoadCustomDocument(this.access, 0);
    this.pageCount = api.FPDF_GetPageCount(this.handle);
    if (this.pageCount <= 0) {
      const isLocked = !this.handle && PASSWORD_ERRORS.includes(api.FPDF_GetLastError());
      this.close();
      throw new WebError(
        "unsupported_content",
        `The PDF is ${isLocked ? "locked with a password" : "damaged or cut short"}, so it cannot be read. Look for another copy.`,
      );
    }
    this.isEncrypted = api.FPDF_GetSecurityHandlerRevision(this.handle) >= 0;
    if (api.FPDF_GetFormType(this.handle) === 0) return;
    this.formInfo = api.PDFiumExt_OpenFormFillInfo();
    this.form = api.PDFiumExt_InitFormFillEnvironment(this.handle, this.formInfo);
  }

  /** The handle is zero if the page cannot be found, and is valid until the next is loaded. */
  loadPage(number: number): { handle: number; isDamaged: boolean } {
    const { api } = this.pdfium;
    this.seen = { broken: 0, streams: 0, junk: 0 };
    this.lastView = undefined;
    const handle = api.FPDF_LoadPage(this.handle, number - 1);
    // A font is dropped with the last page that uses it, so closing that page only now saves parsing it again.
    api.FPDF_ClosePage(this.page);
    this.page = handle;
    const { broken, streams, junk } = this.seen;
    const isLost =
      streams === 0 &&
      api.FPDFPage_CountObjects(handle) <= 0 &&
      (junk > 0 || !api.FPDF_DocumentHasValidCrossReferenceTable(this.handle));
    return { handle, isDamaged: !handle || broken > 0 || isLost };
  }

  close(): void {
    const { api } = this.pdfium;
    api.FPDF_ClosePage(this.page);
    if (this.form) api.PDFiumExt_ExitFormFillEnvironment(this.form);
    if (this.formInfo) api.PDFiumExt_CloseFormFillInfo(this.formInfo);
    api.FPDF_CloseDocument(this.handle);
    api.free(this.access);
    openFiles.delete(this.access);
  }

  private give(start: number, buffer: number, length: number): number {
    const block = this.bytes.subarray(start, start + length);
    block.copy(this.pdfium.bytesAt(buffer, length));
    const stream = streamAt(this.bytes, start, start + length, this.isEncrypted);
    if (stream) {
      this.seen.streams += 1;
      if (stream.isBroken) this.seen.broken += 1;
      this.hasLayeredDrawings ||= stream.isLayered;
    } else if (!block.includes("obj") && !block.includes(" R")) this.seen.junk += 1;
    return 1;
  }
}
