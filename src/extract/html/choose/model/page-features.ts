import type { Layout } from "../layout.js";
import { REGION_KINDS, type RegionKind } from "../regions.js";
import type { Landmarks, PageFacts } from "./landmarks.js";

const FORUM_ADDRESS = /forum|thread|topic|communit|discuss|question|\/t\/|\/r\/|\/comments\/|\/issues\/|item\?/i;
export const PRODUCT_ADDRESS = /\/(?:products?|p|dp|ip|itm|item|pdp?)\/[^/]/i;
export const LISTING_ADDRESS = /\/(?:collections?|categor\w+|c|cat|shop|browse|tag|search)(?:[/?]|$)/i;
export const ARTICLE_ADDRESS = /\/(?:blogs?|news|articles?|posts?|20\d\d)\/.{12}|\w+-\w+-\w+-\w+-\w+/i;

/** The features that all of a page's blocks share, by name. */
export function pageFeatures(
  { blocks, size, linked, prose, prices, signed }: Layout,
  { core, largestRegions }: Landmarks,
  { type, address }: PageFacts,
): Record<string, number> {
  const largest = (kind: RegionKind): number => largestRegions[REGION_KINDS.indexOf(kind)] ?? 0;
  return {
    pageSize: size.all,
    pageProse: prose.all / (size.all + 1),
    pageLinks: linked.all / (size.all + 1),
    pagePrices: prices.all,
    coreShare: prose.in(core) / (prose.all + 1),
    coreProse: prose.in(core),
    declaredType: type.includes("article") ? 1 : type.includes("product") ? -1 : 0,
    forumAddress: Number(FORUM_ADDRESS.test(address)),
    productAddress: Number(PRODUCT_ADDRESS.test(address)),
    listingAddress: Number(LISTING_ADDRESS.test(address)),
    articleAddress: Number(ARTICLE_ADDRESS.test(address)),
    pagePosts: signed.reduce((count, { box }) => count + box.end - box.first, 0) / blocks.length,
    largestMain: largest("mainTag"),
    largestArticle: largest("articleTag"),
    largestComments: largest("comments"),
    largestProduct: largest("product"),
  };
}
