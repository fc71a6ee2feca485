const NOTHING = [undefined];

/** An empty list that V8 knows to be for objects. `[]` starts as one for integers, and its first object deoptimises the code that adds it. */
export function objectList<T>(): T[] {
  return NOTHING.slice(1) as T[];
}

/** A list with a place for each of `length` things that are worked out when first needed. */
export function memoList<T>(length: number): (T | undefined)[] {
  return new Array<T | undefined>(length).fill(undefined);
}
