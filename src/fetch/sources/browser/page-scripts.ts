// What we run in a page. It runs in a world of its own, where the page's scripts cannot change what it calls.

export interface Glance {
  /** Equal for two texts that differ only in their digits, as a clock's do. */
  signature: number;
  /** The first of its visible text. */
  start: string;
  /** It has yet to load, or shows that it is loading. */
  isBusy: boolean;
}

/** A move to `mailto:` and the like would put the browser's own refusal in the page's place. */
export const STAY_ON_THE_WEB = `navigation.addEventListener("navigate", (event) => {
  if (!event.destination.url.startsWith("http")) event.preventDefault();
})`;

const ROOTS = `
  const roots = [document];
  for (const root of roots)
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);`;

export const GLANCE = String.raw`{
  ${ROOTS}
  const shown = (element) => element.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) ?? true;
  const tops = roots.flatMap((root) => (root === document ? (document.body ?? []) : [...root.children].filter((child) => getComputedStyle(child).display !== "none")));
  const text = tops.map((element) => element.innerText ?? "").join("\n").trim();
  let signature = 0;
  for (const sign of text.replace(/\d+/g, "0")) signature = (signature * 31 + sign.codePointAt(0)) | 0;
  const signs = '[aria-busy="true"], [role="progressbar"]:not([aria-valuenow]), [class*="spinner" i], [class*="skeleton" i]';
  const isBusy =
    document.readyState === "loading" ||
    /^(?:loading\b.{0,30}(?:…|\.{3})|loading|please wait\W*)$/im.test(text.slice(0, 2000)) ||
    (text.length < 2000 && roots.some((root) => [...root.querySelectorAll(signs)].some(shown)));
  ({ signature, start: text.slice(0, 400), isBusy });
}`;

export interface Prepared {
  /** Where it ended, with its fragment. */
  address: string;
  /** Its content is in rows that open, as an API viewer's is. Choosing a main text would take them for controls. */
  hasRows: boolean;
}

/** Writes down what the style sheets hide, since the reader sees only markup. */
export const PREPARE = `{
  ${ROOTS}
  const isHidden = (element) => Boolean(element) && getComputedStyle(element).display === "none";
  const elements = roots.flatMap((root) => [...root.querySelectorAll(root === document ? "body *" : "*")]);
  const hidden = elements.filter(
    (element) => !element.matches("script, style, template, link, meta, rp") && isHidden(element) && !isHidden(element.parentElement),
  );
  for (const element of hidden) element.style?.setProperty("display", "none");
  for (const element of elements) if (element.localName === "noscript") element.remove();
  const isRow = (element) =>
    element.matches("button[aria-expanded]:has(div, p, h2, h3, h4):not(:is(nav, header, aside, footer) *)") &&
    element.checkVisibility?.() &&
    element.innerText.trim().includes(" ");
  ({ address: location.href, hasRows: elements.some(isRow) });
}`;
