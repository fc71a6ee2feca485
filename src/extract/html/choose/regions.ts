import { objectList } from "../../../core/optimiser.js";
import { type Element, HAS_LABEL, HAS_ROLE } from "../../markup/element.js";
import { addNameWords, tagHash } from "./words.js";

/** Kinds of page region, each known by its tags or by the words in its class, id or role. */
const KINDS = {
  mainTag: { tags: "main" },
  articleTag: { tags: "article" },
  navTag: { tags: "nav" },
  headerTag: { tags: "header" },
  footerTag: { tags: "footer" },
  asideTag: { tags: "aside" },
  form: { tags: "form fieldset" },
  figure: { tags: "figure figcaption", words: "caption credit credits figure" },
  list: { tags: "ul ol dl" },
  table: { tags: "table" },
  quote: { tags: "blockquote", words: "quote blockquote" },
  section: { tags: "section" },
  noscript: { tags: "noscript" },
  accordion: { tags: "details", words: "accordion faq faqs collapse tab tabs tabpanel answer" },
  body: {
    words: "content body text entry story prose markdown rich richtext wysiwyg rte description articlebody inhalt",
  },
  post: { words: "post article main blog hentry message topic thread" },
  navigation: {
    words:
      "nav navigation navbar menu menubar submenu megamenu dropdown breadcrumb breadcrumbs pagination pager skip navi",
  },
  header: { words: "header masthead topbar banner hero" },
  footer: { words: "footer copyright legal contentinfo colophon disclaimer" },
  sidebar: { words: "sidebar widget aside rail complementary secondary" },
  comments: { words: "comment comments commentlist reply replies respond disqus kommentar kommentare discussion" },
  reviews: { words: "review reviews testimonial testimonials rating ratings" },
  related: {
    words:
      "related recommended recommendations similar popular trending latest recent more teaser upsell crosssell recirc outbrain taboola next prev previous",
  },
  sharing: { words: "share sharing social follow sharedaddy print like likes" },
  promotion: {
    words:
      "ad ads advert advertisement sponsor sponsored promo cta newsletter subscribe subscription signup donate paywall",
  },
  overlay: {
    tags: "dialog",
    words: "modal popup dialog overlay drawer cookie cookies consent gdpr offcanvas tooltip cart login",
  },
  byline: { tags: "time address", words: "author byline bio meta date time published user username profile signature" },
  tags: { words: "tag tags category categories label badge topics" },
  contents: { words: "toc contents" },
  product: { words: "product products price pdp spec specs specification specifications" },
  card: { words: "card cards tile item teaser grid result results listing carousel slider slide swiper" },
  filters: { words: "filter filters facet facets sort search toolbar" },
  hidden: { words: "hidden hide none invisible mobile" },
  control: { tags: "button label", words: "btn button" },
} satisfies Record<string, { tags?: string; words?: string }>;

export type RegionKind = keyof typeof KINDS;
export const REGION_KINDS = Object.keys(KINDS) as RegionKind[];

const kindsByTag = new Map<string, number[]>();
const kindsByWord = new Map<number, number[]>();
for (const [kind, { tags = "", words = "" }] of Object.values<{ tags?: string; words?: string }>(KINDS).entries()) {
  for (const tag of tags.split(" ")) kindsByTag.set(tag, [...(kindsByTag.get(tag) ?? []), kind]);
  for (const word of words.split(" ")) {
    const hashes: number[] = [];
    addNameWords(word, hashes);
    for (const hash of hashes) kindsByWord.set(hash, [...(kindsByWord.get(hash) ?? []), kind]);
  }
}
const AUTHOR_WORDS: number[] = [];
addNameWords("author username user poster creator nickname hnuser fn", AUTHOR_WORDS);
const NO_KINDS: number[] = [];
const ROLE_TAGS = new Map(
  Object.entries({
    main: "main",
    navigation: "nav",
    banner: "header",
    contentinfo: "footer",
    complementary: "aside",
    article: "article",
  }),
);

/** What an element's tag and names say. */
export interface Naming {
  words: number[];
  /** Indexes into REGION_KINDS. */
  kinds: number[];
  /** Equal for elements of one template, whatever their ids. */
  signature: number;
  namesAuthor: boolean;
  /** Its words' weight in the vocabulary that they were last looked up in. */
  weight: number;
  weighedWith: object | undefined;
}

/** A test for whether a naming is of any of some kinds. */
export function anyOf(...wanted: RegionKind[]): (naming: Naming) => boolean {
  const isWanted = REGION_KINDS.map((kind) => wanted.includes(kind));
  return ({ kinds }) => {
    for (let at = 0; at < kinds.length; at++) if (isWanted[kinds[at]]) return true;
    return false;
  };
}

/** A look-up of the first of some names that goes with any of a naming's kinds. */
export function firstOf<Name>(named: [Name, ...RegionKind[]][]): (naming: Naming) => Name | undefined {
  const names = [...named.map(([name]) => name), undefined];
  const ranks = REGION_KINDS.map((kind) => named.findIndex((entry) => entry.includes(kind, 1))).map((rank) =>
    rank < 0 ? named.length : rank,
  );
  return ({ kinds }) => {
    let rank = named.length;
    for (let at = 0; at < kinds.length; at++) rank = Math.min(rank, ranks[kinds[at]]);
    return names[rank];
  };
}

/** Names elements, remembering each tag and class: a page repeats a few hundred of them thousands of times. */
export class Namer {
  /** By class number, with the tag that it was last seen on. */
  readonly #byClass = objectList<{ tag: string; naming: Naming } | undefined>();
  readonly #classless = new Map<string, Naming>();

  of(element: Element): Naming {
    const naming = this.#ofClass(element);
    if (!element.id && !(element.has & (HAS_ROLE | HAS_LABEL))) return naming;
    const { role } = element;
    const extra =
      role ??
      element.attribute("itemprop") ??
      element.attribute("data-testid") ??
      (element.attribute("aria-hidden") === "true" ? "hidden" : "");
    const words = naming.words.slice(0, -1);
    addNameWords(element.id, words);
    addNameWords(extra, words);
    return describe(ROLE_TAGS.get(role ?? "") ?? element.tag, words, naming.signature);
  }

  #ofClass({ tag, className, classNumber }: Element): Naming {
    while (this.#byClass.length <= classNumber) this.#byClass.push(undefined);
    const last = this.#byClass[classNumber];
    const known = classNumber === 0 ? this.#classless.get(tag) : last?.tag === tag ? last.naming : undefined;
    if (known) return known;
    const words: number[] = [];
    addNameWords(className, words);
    // Later class words often mark one element's state, such as `odd` or `active`.
    const naming = describe(
      tag,
      words,
      (Math.imul(words[0] ?? 0, 31) + Math.imul(words[1] ?? 0, 7) + tagHash(tag)) & 0x3fffffff,
    );
    if (classNumber === 0) this.#classless.set(tag, naming);
    else this.#byClass[classNumber] = { tag, naming };
    return naming;
  }
}

/** The tag goes last among the words. */
function describe(tag: string, words: number[], signature: number): Naming {
  // A custom element's name does the work of a class.
  addNameWords(tag.includes("-") ? tag : "", words);
  let kinds = kindsByTag.get(tag) ?? NO_KINDS;
  let namesAuthor = false;
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    const more = kindsByWord.get(word);
    if (more) kinds = kinds.length === 0 ? more : kinds.concat(more);
    namesAuthor ||= AUTHOR_WORDS.includes(word);
  }
  words.push(tagHash(tag));
  return { words, kinds, signature, namesAuthor, weight: Number.NaN, weighedWith: undefined };
}
