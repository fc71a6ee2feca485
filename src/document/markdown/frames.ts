// The markers, indents and blank lines that lists, quotes, definitions and footnotes need.
import { objectList } from "../../core/optimiser.js";
import type { Block, Frame } from "../model.js";
import { TEXT_GAP } from "../text-index.js";

export interface Framed {
  /** What parts it from the block before. */
  separator: string;
  lines: string;
  /** What it is the first block of. */
  opens: "item" | "definition" | undefined;
}

const NO_FRAMES = objectList<Frame>();

export class FrameWriter {
  readonly #opened = new Set<Frame>();
  #earlier = NO_FRAMES;
  #previous: Block["kind"] | undefined = undefined;

  indentChars(frame: Frame | undefined, body: string): number {
    let width = 0;
    for (let outer = frame; outer; outer = outer.parent) width += outer.marker.length;
    let lines = 1;
    if (width > 0) for (let at = body.indexOf("\n"); at >= 0; at = body.indexOf("\n", at + 1)) lines += 1;
    return lines * width;
  }

  /** Puts the next block's body in its frames, unless there is no room for them. */
  place(kind: Block["kind"], frame: Frame | undefined, body: string, hasRoom: boolean): Framed {
    const frames = frame && hasRoom ? framesOf(frame) : NO_FRAMES;
    const separator = !this.#previous ? "" : frames.length > 0 ? this.#separatorBefore(kind, frames) : TEXT_GAP;
    this.#earlier = frames;
    this.#previous = kind;
    return frames.length > 0 ? this.#indent(body, frames, separator) : { separator, lines: body, opens: undefined };
  }

  /** For a block that stands in no frame, and is written elsewhere. */
  leaveAll(): void {
    this.#earlier = NO_FRAMES;
    this.#previous = "verbatim";
  }

  #separatorBefore(kind: Block["kind"], frames: Frame[]): string {
    const earlier = this.#earlier;
    const fresh = frames.find((frame) => !this.#opened.has(frame));
    const continuesList =
      fresh?.kind !== "quote" &&
      earlier.some((frame) => frame.kind !== "quote" && (frames.includes(frame) || frame.list === fresh?.list));
    // Only a list that starts at 1 may begin straight after a paragraph.
    const interrupts =
      fresh !== undefined &&
      /^(?!1\.)\d/.test(fresh.marker) &&
      !earlier.some((frame) => frame.kind === "item" && frame.list === fresh.list);
    const defines = fresh?.kind === "definition" && this.#previous === "term";
    if (fresh && !interrupts && (continuesList || defines) && this.#previous !== "table" && kind !== "table")
      return "\n";
    let blank = "";
    for (const frame of frames) if (earlier.includes(frame)) blank += continuation(frame);
    return `\n${blank.trimEnd()}\n`;
  }

  #indent(body: string, frames: Frame[], separator: string): Framed {
    let first = "";
    let rest = "";
    let opens: Framed["opens"];
    for (const frame of frames) {
      const isFresh = !this.#opened.has(frame);
      if (isFresh && (frame.kind === "item" || frame.kind === "definition")) opens = frame.kind;
      first += isFresh ? frame.marker : continuation(frame);
      rest += continuation(frame);
      this.#opened.add(frame);
    }
    const lines = body.includes("\n")
      ? body.replaceAll("\n", `\n${rest}`).replaceAll(`\n${rest}\n`, `\n${rest.trimEnd()}\n`)
      : body;
    return { separator, lines: first + lines, opens };
  }
}

/** From the outermost in. */
function framesOf(innermost: Frame): Frame[] {
  const frames = objectList<Frame>();
  for (let frame: Frame | undefined = innermost; frame; frame = frame.parent)
    if (frame.marker !== "") frames.unshift(frame);
  return frames;
}

function continuation({ kind, marker }: Frame): string {
  return kind === "quote" ? marker : " ".repeat(kind === "footnote" ? 4 : marker.length);
}
