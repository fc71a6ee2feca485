import type { Element } from "../../markup/element.js";
import { isErrorAddress } from "../../page-addresses.js";
import { type Evidence, GATE_CHARS, inContent, WORDY_GATE_CHARS } from "./evidence.js";

/** The names that templates give their error page. */
const ERROR_NAME =
  /(?:^|\s)(?:[a-z]+[_-]+)?(?:error[_-]*404|404[_-]*(?:error|page)|(?:page|template|is)[_-]*404|(?:page[_-]*)not[_-]*found|not[_-]*found[_-]*page|noroute[\w-]*)(?:\s|$)/i;
const ERROR_PICTURE = /(?:^|\/|(?:error|page)[_-])(?:404|not[_-]?found)(?:[_-][a-z]+)?\.(?:svg|png|jpe?g|gif|webp)\b/i;
const STATUS_FIRST = /^(?:\p{L}+\W{1,3})?404\b|[(（]404[)）]|^\W*(?:oops\W+)?(?:page )?not found\b/u;
/** "No such page", as a whole title or heading. An article on the subject says more than that. */
const NO_SUCH_PAGE = new RegExp(
  `^(?:404\\W*)?(?:${[
    "(?:sorry|oops)?\\W*(?:this |that |the )?page (?:was |is |could |can)?(?:not|n.t|no longer|doesn.t|does not) (?:be )?(?:found|exists?|available)",
    "(?:die )?seite (?:wurde |konnte )?(?:leider )?nicht gefunden(?: werden)?",
    "(?:cette )?page (?:est )?(?:introuvable|non trouvée|n.existe (?:pas|plus))",
    "p[aá]gina (?:no encontrada|não encontrada|non trovata|niet gevonden)",
    "(?:страница не найдена|сторінку не знайдено|nie znaleziono strony|strona nie istnieje|stránka nenalezena)",
    "(?:sayfa bulunamad[ıi]|sidan (?:hittades inte|kunde inte hittas)|halaman tidak ditemukan|không tìm thấy trang)",
    "(?:الصفحة غير موجودة|페이지를 찾을 수 없습니다|(?:お探しの)?ページ[がは]見つかりません(?:でした)?)",
    "(?:[页頁]面(?:不存在|未找到|找不到了?)|找不到(?:网页|網頁|[页頁]面))",
  ].join("|")})[\\s!.。！]*$`,
);
const LONGEST_NAME = 100;

export function isErrorPage(evidence: Evidence): boolean {
  const { reading, meta, proseChars, url, blocks, document } = evidence;
  // These are the template's own word, so they hold however many other stories it offers instead.
  if (/^4\d\d$/.test(meta.get("prerender-status-code") ?? "") || meta.get("next-error") === "not-found") return true;
  if (isNamedError(document.body)) return true;
  const isUnlisted = meta.get("robots")?.includes("noindex") ?? false;
  if (proseChars > WORDY_GATE_CHARS && !isUnlisted) return false;

  const names = [
    reading.title ?? "",
    ...evidence.facts.title.split(/ [|–—·:-] /),
    ...blocks.filter(({ level }) => level === 1).map(({ text }) => text),
  ]
    .filter((name) => name.length < LONGEST_NAME)
    .map((name) => name.toLowerCase());
  if (names.some((name) => NO_SUCH_PAGE.test(name))) return true;
  const isShort = proseChars <= GATE_CHARS;
  if ((isShort || isUnlisted) && names.some((name) => STATUS_FIRST.test(name))) return true;
  if (proseChars > WORDY_GATE_CHARS) return false;
  const ownAddresses = [meta.get("og:url"), canonicalOf(evidence)].flatMap(
    (own) => (own && URL.parse(own, url?.href)) || [],
  );
  // The page says that its real address is the error page's.
  if (url && !isErrorAddress(url) && ownAddresses.some(isErrorAddress)) return true;
  if (!isShort) return false;
  return (
    (url !== null && isErrorAddress(url) && /404|found/i.test(url.pathname)) ||
    blocks.some(({ text, frame, linkCount, kind }) => text === "404" && kind !== "code" && !frame && linkCount === 0) ||
    inContent(evidence, (element) => isNamedError(element) || isErrorPicture(element)).length > 0
  );
}

function canonicalOf({ document }: Evidence): string | undefined {
  return document
    .indexed("link")
    .find((link) => link.attribute("rel") === "canonical")
    ?.attribute("href");
}

function isNamedError({ className, id }: Element): boolean {
  const names = `${className} ${id}`;
  return /404|found|noroute/i.test(names) && ERROR_NAME.test(names);
}

function isErrorPicture(element: Element): boolean {
  return element.tag === "img" && ERROR_PICTURE.test(element.attribute("src")?.slice(0, 500) ?? "");
}
