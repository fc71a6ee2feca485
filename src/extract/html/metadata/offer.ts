import { isRecord } from "../../../core/text.js";
import { headerText } from "../../metadata.js";
import type { HtmlDocument } from "../parse/parse.js";
import { hasType, type Thing, textValue, thingsIn } from "./json-ld.js";
import { propertyText } from "./properties.js";

/** A product's price and stock, such as `49.90 EUR, in stock`. Null on a page that lists several products. */
export function readOffer(document: HtmlDocument, things: Thing[], meta: Map<string, string>): string | null {
  const products = things
    .flatMap((thing) => [thing, ...thingsIn(thing.mainEntity)])
    .filter((thing) => hasType(thing, /^(?:.*\/)?(?:Product(?:Group|Model)?|Vehicle|Car|Book)$/));
  const names = new Set(products.map(({ name }) => textValue(name)));
  const offers =
    names.size > 1
      ? []
      : products
          .flatMap((product) => [product, ...thingsIn(product.hasVariant)])
          .flatMap(({ offers }) => thingsIn(offers));
  return headerText(describe(offers) ?? describe([fromMeta(meta)]) ?? describe(fromMicrodata(document)));
}

function fromMeta(meta: Map<string, string>): Thing {
  const value = (name: string): string | undefined => meta.get(`product:${name}`) ?? meta.get(`og:${name}`);
  return { price: value("price:amount"), priceCurrency: value("price:currency"), availability: value("availability") };
}

function fromMicrodata({ properties }: HtmlDocument): Thing[] {
  const values = (name: string): string[] =>
    properties
      .filter((element) => element.attribute("itemprop") === name)
      .slice(0, 2)
      .map(propertyText);
  const prices = values("price");
  return prices.length === 1
    ? [{ price: prices[0], priceCurrency: values("priceCurrency")[0], availability: values("availability")[0] }]
    : [];
}

function describe(offers: Thing[]): string | undefined {
  const priced = offers.map((offer) => ({ ...[offer.priceSpecification].flat().find(isRecord), ...offer }));
  const currency = priced.map(({ priceCurrency }) => textValue(priceCurrency)).find(Boolean);
  const prices = priced
    .filter(({ priceCurrency }) => (textValue(priceCurrency) ?? currency) === currency)
    .flatMap(({ price, lowPrice, highPrice }) =>
      [price, lowPrice, highPrice].flatMap((value) => textValue(value) ?? []),
    )
    .filter((price) => /[1-9]/.test(price) && price.length < 20)
    .sort((a, b) => Number(a) - Number(b));
  if (prices.length === 0) return undefined;
  const range =
    prices[0] === prices.at(-1) || Number(prices[0]) === Number(prices.at(-1))
      ? prices[0]
      : `${prices[0]} to ${prices.at(-1)}`;
  const stocks = new Set(
    priced.flatMap(
      ({ availability }) =>
        textValue(availability)
          ?.slice(-60)
          .replace(/^.*\//, "")
          .replace(/([a-z])([A-Z])/g, "$1 $2")
          .toLowerCase() ?? [],
    ),
  );
  return (
    [[range, currency].filter(Boolean).join(" "), [...stocks].slice(0, 3).join(" or ")].filter(Boolean).join(", ") +
    (stocks.size > 1 ? ", by variant" : "")
  );
}
