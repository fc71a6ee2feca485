import type { Rect } from "./geometry.js";

/** In points: about two lines of text. */
const BAND_HEIGHT = 24;
/** Nothing is looked up further down than the tallest page that PDF allows, 14,400 points. */
const LAST_BAND = 600;

const bandAt = (y: number): number => Math.max(0, Math.min(LAST_BAND, Math.floor(y / BAND_HEIGHT)));

/** Finds the boxes at a height on the page without looking at all the others. */
export class RectIndex<Item extends Rect> {
  private readonly bands: (Item[] | undefined)[] = [];

  constructor(items: Iterable<Item>) {
    for (const item of items)
      for (let band = bandAt(item.top); band <= bandAt(item.bottom); band++)
        if (!this.bands[band]?.push(item)) this.bands[band] = [item];
  }

  /** Those that come within `reach` of the box's top and bottom, however far to the side they are. */
  near({ top, bottom }: Rect, reach = 0): Item[] {
    const found: Item[] = [];
    if (this.bands.length === 0) return found;
    const first = bandAt(top - reach);
    for (let band = first; band <= bandAt(bottom + reach); band++)
      for (const item of this.bands[band] ?? [])
        if (item.bottom >= top - reach && item.top <= bottom + reach && (band === first || bandAt(item.top) === band))
          found.push(item);
    return found;
  }
}
