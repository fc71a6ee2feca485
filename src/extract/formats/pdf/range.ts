/** Pages are counted from 1, and `last` is included. */
export interface PageRange {
  first: number;
  last: number;
}

export interface Plan extends PageRange {
  /** The page that the fragment names, if the file has it. */
  named?: number;
  /** The pages before `first` are to be read too, once the rest has been. */
  wantsStart: boolean;
}

/** A file of up to `whole` pages is read whole whichever page is named. Of a longer one, `window` pages are. */
const TO_READ = { whole: 300, window: 50 };
/** Pictures are not cached, so each costs a new reading. */
const TO_SEE = { whole: 20, window: 3 };

/** What `#page=N` or `#page=N-M` asks for. Viewers allow other parameters beside it, as in `#page=3&zoom=200`. */
export function planOf(fragment: string | undefined, pageCount: number, render = false): Plan {
  const [, from, to] = /(?:^|&)page=(\d+)(?:-(\d+))?(?:&|$)/i.exec(fragment ?? "") ?? [];
  const first = Number(from);
  if (!(first >= 1 && first <= pageCount)) return { first: 1, last: pageCount, wantsStart: false };
  const { whole, window } = render ? TO_SEE : TO_READ;
  const wantsStart = to === undefined && pageCount <= whole;
  const last = wantsStart ? pageCount : Number(to ?? first + window - 1);
  return { first, last: Math.min(pageCount, Math.max(first, last)), named: first, wantsStart };
}
