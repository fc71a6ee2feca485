// Pages that leave their content, or a part of it, to scripts.
import { isRoute } from "../../core/url.js";
import { CODE, CONTROL } from "../../document/spans.js";
import { type Element, findNear, shortText } from "../markup/element.js";
import { isShellText } from "../walls.js";
import type { PageBlock } from "./blocks/block.js";
import { panelsBesideUndrawnTabs } from "./blocks/tabs.js";
import type { ChosenPage } from "./page.js";

/** More text than this is a page, whatever else its scripts would add. */
const FRAME_CHARS = 400;
/** Where an app mounts, holding at most a word of waiting, in any language. */
const EMPTY_MOUNT =
  /<(?:(?:div|section)\s[^<>]{0,200}?\bid=["']?(?:root|app|main|content|__next|__nuxt|___gatsby|svelte|swagger-ui|redoc[\w-]*)["'\s>]|(?:main|app-root|redoc|rapi-doc)[\s>])(?:(?<=>)|[^<>]{0,300}>)\s*(?:[^<>]{1,40}(?:…|\.{3})\s*)?<\/(?:div|section|main|app-root|redoc|rapi-doc)>/i;

/** Whether a page with scripts may show more, or something else, once they have run. */
export function mayNeedScripts(text: string, markup: string, fragment: string | undefined): boolean {
  return isRoute(fragment) || isShellText(text) || (text.length < FRAME_CHARS && EMPTY_MOUNT.test(markup));
}

const LOADING = [
  "(?:now )?loading|fetching|please wait|one moment|(?:wird|werden) geladen|lädt|lade|laden|bitte warten|chargement",
  "veuillez patienter|cargando|carregando|a carregar|aguarde|caricamento|carregant|bezig met laden|laddar|laster|indlæser",
  "ladataan|(?:trwa )?(?:ładowanie|wczytywanie)|načít[áa]\\S*|betöltés|se încarcă|učitavanje|yükleniyor|memuat|đang tải",
  "φόρτωση|(?:ид[её]т )?загрузка|завантаження|зареждане|(?:جار[ٍي]? )?التحميل|(?:در حال )?بارگذاری|טוען|लोड हो रहा है|กำลังโหลด",
  "(?:正在|数据)?(?:加载|載入|载入|讀取)中?|読み?込み?中(?:です)?|ロード中|로딩 ?중?|불러오는 중",
].join("|");
/** A line that only says to wait: the word alone, or with a few others and an ellipsis. */
export const WAITING_LINE = new RegExp(
  `^(?:(?:${LOADING})[\\s!]*|(?:(?:${LOADING})(?![a-z]).{0,40}|.{1,25}(?:geladen|yükleniyor|中|중) ?)(?:…+|\\.{2,}|・{3}))$`,
  "i",
);
const [LONGEST_WAITING_LINE, LONGEST_BARE_LINE] = [50, 20];
const ENDS_IN_DOT = /[….・]$/;
/** In a language that is not listed, a few words and an ellipsis are known by the box that holds them. */
const TRAILS_OFF = /^\p{L}\S*(?: \S+){0,3} ?(?:…|\.{3})$/u;
const WAITING_NAME = /(?:^|[^a-z])(?:load(?:ing|er)|spinner|skeleton)(?:$|[^a-z])/i;
/** What loads here is not the page's own content, or waits for something that the reader does. */
const BESIDE_TAG = /^(?:nav|header|footer|aside|form|dialog|button|figure|label|li|blockquote)$/;
const BESIDE_NAME =
  /(?:^|[^a-z])(?:ads?|advert\w*|comments?|disqus|related|recommend\w*|likes?|share\w*|social|sidebar|widget|modal|popup|cart|newsletter|search|player|video|map|more)(?:$|[^a-z])/i;

/** Whether a page that has its prose also has a section or a tab that only its scripts will fill. */
export function hasUndrawnPart({ blocks, kept, tabs, revealed, document }: ChosenPage, text: string): boolean {
  const isKept = (block: PageBlock | undefined): boolean =>
    block !== undefined && block.text.length > 3 && text.includes(block.spans[0]?.text.slice(0, 30) ?? block.text);
  const isInContent = (index: number): boolean =>
    !isBeside(blocks[index].owner, revealed) &&
    (isKept(blocks[index - 1]) || (blocks[index - 1]?.kind === "heading" && isKept(blocks[index - 2])));
  const awaits = (index: number): boolean =>
    blocks[index].kind === "heading" ? headsSpinner(blocks[index]) : isPlaceholder(blocks[index], blocks[index - 1]);
  if (mayWait(blocks, kept).some((index) => awaits(index) && isInContent(index))) return true;
  const panels = new Set(panelsBesideUndrawnTabs(tabs, document.body));
  const isInPanel = ({ owner }: PageBlock): boolean => ancestry(owner).some((element) => panels.has(element));
  return panels.size > 0 && blocks.some((block) => isInPanel(block) && !isBeside(block.owner) && isKept(block));
}

/** The headings and short lines that follow main content closely. Most pages have few, which spares them the tests. */
function mayWait(blocks: readonly PageBlock[], kept: readonly boolean[]): number[] {
  const indexes: number[] = [];
  for (let index = 1; index < blocks.length; index++) {
    const { kind, text, linkChars, owner } = blocks[index];
    const longest =
      text.length <= LONGEST_WAITING_LINE && ENDS_IN_DOT.test(text) ? LONGEST_WAITING_LINE : LONGEST_BARE_LINE;
    const isShort = kind === "text" && linkChars === 0 && text.length <= longest;
    // A heading with text in the very next element has no spinner there.
    const isLone = kind === "heading" && blocks[Math.min(index + 1, blocks.length - 1)].owner.index !== owner.index + 1;
    if ((isShort || isLone) && (kept[index - 1] || kept[Math.max(0, index - 2)])) indexes.push(index);
  }
  return indexes;
}

function isPlaceholder({ text, spans, owner }: PageBlock, above: PageBlock | undefined): boolean {
  const trailsOff = ENDS_IN_DOT.test(text);
  const isMarked = (): boolean => ancestry(owner, 3).some(isWaitingBox);
  const isMount = (): boolean =>
    above?.kind === "heading" && ancestry(owner, 2).some(({ id, tag }) => id && tag !== "section");
  const waits = WAITING_LINE.test(text)
    ? trailsOff || isMarked() || isMount()
    : trailsOff && TRAILS_OFF.test(text) && (isMarked() || (isMount() && owner.tag !== "p"));
  return waits && spans.every(({ marks }) => !(marks & (CODE | CONTROL)));
}

/** A heading with nothing under it but a picture of waiting. */
function headsSpinner({ owner }: PageBlock): boolean {
  const siblings = owner.parent && owner.parent.children.length < 200 ? owner.parent.children : [];
  const box = siblings.slice(siblings.indexOf(owner) + 1).find((node) => typeof node !== "string");
  if (!box || shortText(box, 1) === undefined || findNear(box, ({ tag }) => tag === "img")) return false;
  return isWaitingBox(box) || findNear(box, isWaitingBox, 5) !== undefined;
}

function isWaitingBox(box: Element): boolean {
  return box.attribute("aria-busy") === "true" || WAITING_NAME.test(`${box.id} ${box.className}`);
}

function isBeside(owner: Element, revealed?: ReadonlySet<Element>): boolean {
  const isNamed = ({ id, className }: Element): boolean => BESIDE_NAME.test(`${id} ${className}`);
  // A page's outer wrappers have names such as `has-sidebar`.
  const isHidden = (element: Element): boolean => Boolean(revealed?.has(element)) || element.role === "dialog";
  return (
    ancestry(owner).some((element) => BESIDE_TAG.test(element.tag) || isHidden(element)) ||
    ancestry(owner, 4).some((element) => element.tag !== "body" && isNamed(element))
  );
}

function ancestry(element: Element | undefined, levels = 20): Element[] {
  return element && levels > 0 ? [element, ...ancestry(element.parent, levels - 1)] : [];
}
