// What reads like content to the model, but that its structure gives away.
import { parseDay } from "../../../../core/dates.js";
import type { Block } from "../../blocks/block.js";
import { type Element, find } from "../../parse/element.js";
import type { Box } from "../layout.js";
import { indexesWhere } from "../sweeps.js";
import { opensWithControl } from "./companions.js";
import { type Draft, drop, dropEach, inPlayWhere, keptSize } from "./draft.js";

const ADVERTISEMENT_WORD = /advert|anzeige|werbung|publici|pubblicità|реклама|广告|広告/i;
const ADVERTISEMENT =
  /^\P{L}*(?:advertisement|advert|anzeige|werbung|publicité|publicidad|pubblicità|реклама|广告|広告)(?:\P{L}+(?:\p{L}+ ){0,4}continues? .*)?\P{L}*$/u;

/** The label over an advertisement's empty slot. */
export function dropAdvertisements(draft: Draft): void {
  const { blocks } = draft.layout;
  const named = indexesWhere(0, blocks.length, (index) => {
    const { text, kind, frame } = blocks[index] as Block;
    return kind === "text" && !frame && text.length < 60 && ADVERTISEMENT_WORD.test(text);
  });
  const labels = named.filter((index) => ADVERTISEMENT.test((blocks[index] as Block).text.toLowerCase()));
  dropEach(draft, labels, "advertisement");
}

const LONGEST_PLUG = 320;
const MOST_PLUG_BLOCKS = 6;
const MAILING = /newsletter|\binbox\b|mailing list|boletín|infolettre|nieuwsbrief|nyhetsbrev|рассылк/i;
const INVITATION =
  /sign(?:ing)?[ -]up|subscribe|\bjoin\b|^get\b|abonn|anmeld|aanmeld|inscri|suscr[ií]b|iscriv|zapisz|подпи[сш]/i;

function takesEmail(element: Element): boolean {
  return element.tag === "input" && element.attribute("type") === "email";
}

/** A plug that is set like the article's own paragraphs must be shorter to be taken for one. */
function isPlug({ text, spans }: Block): boolean {
  if (text.length >= LONGEST_PLUG || !MAILING.test(text) || !INVITATION.test(text)) return false;
  return text.length < LONGEST_PLUG / 2 || spans.some(({ marks, href }) => marks !== 0 || href !== undefined);
}

/** An invitation to a newsletter: a small box around an email field, or a line that says so. */
export function dropPlugs(draft: Draft): void {
  const { blocks, size } = draft.layout;
  const most = keptSize(draft) / 4;
  if (draft.genre.isArticle && !MAILING.test(blocks[draft.titleIndex]?.text ?? "")) {
    const worded = inPlayWhere(
      draft,
      (block, index) => block.kind !== "code" && !block.frame && isPlug(block) && size.at(index) < most,
    );
    // A page that keeps speaking of newsletters is about them.
    if (worded.length <= 2) dropEach(draft, worded, "newsletter plug");
  }
  indexesWhere(0, blocks.length, (index) => opensWithControl(blocks[index] as Block)).forEach((control) => {
    dropForm(draft, control, Math.min(most, 2 * LONGEST_PLUG));
  });
}

function dropForm(draft: Draft, control: number, largest: number): void {
  const { owners, size } = draft.layout;
  const isSmall = (box: Box): boolean => box.end - box.first <= MOST_PLUG_BLOCKS && size.in(box) < largest;
  let box = owners[control] as Box;
  while (box.wider !== box && isSmall(box.wider)) box = box.wider;
  const { first, end } = box;
  if (!isSmall(box) || (first <= draft.titleIndex && draft.titleIndex < end) || keptSize(draft, first, end) === 0)
    return;
  if (find(box.outermost.element, takesEmail)) drop(draft, first, end, "newsletter plug");
}

const INDEX_LINK =
  /\/(?:tags?|topics?|them(?:a|en)|categor(?:y|ies|ia)|kategorie|schlagwort|label|archiv(?:es?)?)\/|[?&](?:tag|cat)=|\/(?:19|20)\d\d\/\d\d\/?$/i;
const TAGS_LABEL = /^(?:tags?|tagged|topics|filed under|themen|schlagw[oö]rter?|étiquettes|etiquetas) ?:/i;
const LONGEST_LABEL = 25;

/** An article's tags, a tag cloud or a list of months: links to the site's indexes, with at most a label. */
export function dropTagLists(draft: Draft): void {
  if (!draft.genre.isArticle) return;
  const lists = inPlayWhere(draft, ({ text, linkChars, linkCount, spans, kind }, index) => {
    if (linkCount === 0 || kind !== "text" || linkChars > 30 * linkCount) return false;
    if (text.length - linkChars > LONGEST_LABEL + 3 * linkCount || draft.layout.shapes[index]?.ending === 1)
      return false;
    return (
      TAGS_LABEL.test(text) ||
      spans.every(({ href }) => href === undefined || (INDEX_LINK.test(href) && draft.genre.isOnSite(href)))
    );
  });
  dropEach(draft, lists, "tag list");
}

const LONGEST_DATELINE = 80;

/** An article's opening often gives its date twice, for two screen widths. */
export function dropRepeatedDatelines(draft: Draft): void {
  const { blocks, shapes, prose } = draft.layout;
  if (!draft.genre.isArticle) return;
  const days = new Set<string>();
  for (let index = Math.max(0, draft.kept.indexOf(true)); index < blocks.length; index++) {
    const { text, kind, frame } = blocks[index] as Block;
    if (!draft.kept[index]) continue;
    if (prose.at(index) > 200) return;
    const isDated =
      kind === "text" &&
      !frame &&
      text.length < LONGEST_DATELINE &&
      shapes[index]?.hasYear &&
      shapes[index]?.ending !== 1;
    const day = isDated ? parseDay(text) : undefined;
    if (day && days.has(day)) drop(draft, index, index + 1, "repeat");
    else if (day) days.add(day);
  }
}
