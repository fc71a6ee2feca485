import type { Draft } from "./draft.js";

const SURE = 0.8;
const LEAST_COPY_CHARS = 25;

/**
 * Carousels and layouts for several screen widths repeat whole cards. Reference pages repeat themselves with
 * reason, so a copy stays where the model is sure of it, or where it stands beside its original.
 */
export function dropCopies({ layout, scores, kept }: Draft): void {
  const { blocks, shapes, owners } = layout;
  const originals = new Map<number, number>();
  const isSame = (a: number, b: number): boolean => a >= 0 && b < blocks.length && blocks[a]?.text === blocks[b]?.text;
  blocks.forEach(({ text, kind }, index) => {
    if (!kept[index] || kind === "code") return;
    const fingerprint = shapes[index]?.fingerprint ?? 0;
    const original = originals.get(fingerprint);
    if (original === undefined) originals.set(fingerprint, index);
    else if (
      isSame(original, index) &&
      (scores[index] as number) < SURE &&
      owners[original]?.parent !== owners[index]?.parent
    ) {
      const isCopied = (step: number): boolean =>
        isSame(original + step, index + step) && (blocks[index + step]?.text.length ?? 0) >= LEAST_COPY_CHARS;
      if (text.length >= LEAST_COPY_CHARS || isCopied(-1) || isCopied(1)) kept[index] = false;
    }
  });
}
