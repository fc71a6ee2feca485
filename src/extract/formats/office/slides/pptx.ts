import { type Block, paragraph } from "../../../../document/model.js";
import { childElements, type Element } from "../../../markup/element.js";
import { attributeNamed, elementsNamed, isOn, localName } from "../../../markup/xml-tree.js";
import type { Document } from "../../../reading.js";
import type { Zip } from "../../archives/zip.js";
import { malformed } from "../../failures.js";
import {
  alternativeIn,
  authorsById,
  childAt,
  lineNamed,
  lineOfRuns,
  metadataOf,
  numberNamed,
  Relations,
  xmlOf,
} from "../containers/parts.js";
import { blocksOfGraphic, blocksOfTextBody, colourOfFill, type OpenPart } from "../drawings/drawingml.js";
import { type Bounds, boundsAt, boundsInGroup, isOffPage } from "../drawings/order.js";
import type { Look, Manuscript, OfficeComment } from "../text/manuscript.js";
import { blocksOfSlides, emptySlide, type Slide } from "./slide.js";

interface Drawn {
  element: Element;
  bounds: Bounds | undefined;
  isHidden: boolean;
  /** What kind of placeholder it is, and which. */
  type: string | undefined;
  index: string | undefined;
}

/** A slide, or the layout or master behind it. */
interface Layer extends OpenPart {
  root: Element | undefined;
  shapes: Drawn[];
  /** For a master, its theme's light colour. */
  light?: string;
}

const isTitle = (type: string | undefined): boolean => type === "title" || type === "ctrTitle";
const isMargin = (type: string | undefined): boolean => /^(?:ftr|hdr|dt|sldNum)$/.test(type ?? "");

export function readPptx(zip: Zip, main: string, manuscript: Manuscript): Document {
  const presentation = xmlOf(zip, main);
  const relations = new Relations(zip, main);
  const [size] = elementsNamed(presentation, "sldsz");
  const authors = new Map(
    relations.ofType("commentAuthors", "authors").flatMap((part) => [...authorsById(xmlOf(zip, part))]),
  );
  const layerOf = (part: string): Layer => {
    const [root] = childElements(xmlOf(zip, part));
    return {
      zip,
      manuscript,
      relations: new Relations(zip, part),
      root,
      shapes: shapesIn(childAt(root, "csld", "sptree")),
    };
  };
  const templates = new Map<string, Layer>();
  const templateOf = ({ relations: own }: Layer, type: string): Layer => {
    const [part = "none"] = own.ofType(type);
    const template = templates.get(part) ?? layerOf(part);
    templates.set(part, template);
    return template;
  };
  const shown = new Set<Layer>();
  const parts = elementsNamed(childAt(presentation, "presentation", "sldidlst"), "sldid").map((id) =>
    relations.targetOf(id),
  );
  const slides = [...new Set(parts)].map((part) => {
    if (!zip.has(part)) throw malformed();
    const layer = layerOf(part);
    const layout = templateOf(layer, "slideLayout");
    const master = templateOf(layout, "slideMaster");
    if (!isOff(layer.root, "showmastersp")) shown.add(layout).add(isOff(layout.root, "showmastersp") ? layout : master);
    const slide = readSlide(layer, layout, master, [numberNamed(size, "cx"), numberNamed(size, "cy")]);
    slide.comments = layer.relations.ofType("comments").flatMap((list) => commentsIn(xmlOf(zip, list), authors));
    slide.speakerNotes = layer.relations
      .ofType("notesSlide")
      .map(layerOf)
      .flatMap((notes) => wordsOn(notes, (type) => !isMargin(type)));
    return slide;
  });
  for (const template of shown) manuscript.margin(wordsOn(template, (type) => type === undefined));
  return manuscript.document(blocksOfSlides(slides, manuscript), metadataOf(zip));
}

const isOff = (element: Element | undefined, name: string): boolean =>
  /^(?:0|false)$/.test(element?.attribute(name) ?? "");

function wordsOn(layer: Layer, isWanted: (type: string | undefined) => boolean): Block[] {
  const shapes = layer.shapes.filter(({ type, isHidden }) => isWanted(type) && !isHidden);
  return shapes.flatMap(({ element }) => blocksOfTextBody(childAt(element, "txbody"), layer));
}

function readSlide(layer: Layer, layout: Layer, master: Layer, size: [number, number]): Slide {
  const slide = emptySlide(isOff(layer.root, "show"));
  const paper = paperOf([layer, layout, master]);
  const backdrops = [layer, layout, master].flatMap(({ shapes }) => shapes.filter(isFilled));
  const texts = new Map<string | undefined, Block[]>();
  for (const shape of layer.shapes) {
    const { type, index } = shape;
    const placeholders = type ? layout.shapes.filter((other) => other.type) : [];
    const inLayout =
      placeholders.find((other) => index && other.index === index) ?? placeholders.find((other) => other.type === type);
    const kind = isTitle(type) ? "title" : isMargin(type) ? type : type && "body";
    const inMaster = master.shapes.find((other) => kind && other.type === kind);
    const bounds = shape.bounds ?? inLayout?.bounds ?? inMaster?.bounds;
    const styles = [inLayout, inMaster].map((other) => childAt(other?.element, "txbody", "lststyle"));
    styles.push(childAt(master.root, "txstyles", `${kind}style`));
    const isBare =
      paper !== undefined &&
      bounds !== undefined &&
      !type &&
      !isFilled(shape) &&
      !backdrops.some((other) => overlaps(other.bounds, bounds));
    const look = { isHidden: shape.isHidden || isOffPage(bounds, ...size) };
    const blocks = contentOf(shape.element, { ...layer, paper: isBare ? paper : undefined }, look, styles);
    texts.set(elementsNamed(shape.element, "cnvpr")[0]?.id, blocks);
    if (isTitle(type) && slide.title.length === 0) slide.title = blocks;
    else if (type === "sldNum") continue;
    else if (isMargin(type)) slide.margins.push({ blocks });
    else slide.shapes.push({ blocks, bounds });
  }
  for (const { element } of layer.shapes.filter((shape) => !shape.isHidden && localName(shape.element) === "cxnsp")) {
    const attributeOf = (name: string, attribute: string): string =>
      attributeNamed(elementsNamed(element, name)[0], attribute) ?? "none";
    slide.connectors.push({
      ends: ["stcxn", "endcxn"].map((end) => texts.get(attributeOf(end, "id"))),
      heads: ["headend", "tailend"].map((end) => /triangle|arrow|stealth/.test(attributeOf(end, "type"))),
    });
  }
  return slide;
}

/** The names of a slide's background colour, if it has only one. */
function paperOf(layers: readonly Layer[]): string[] | undefined {
  const background = layers.map(({ root }) => childAt(root, "csld", "bg")).find(Boolean);
  const themed = childAt(background, "bgref");
  const fill = themed?.attribute("idx") === "1001" ? themed : childAt(background, "bgpr", "solidfill");
  const colour = background ? colourOfFill(fill) : "bg1";
  const master = layers[layers.length - 1];
  const isUsual = layers.every(({ root }) =>
    elementsNamed(root, "clrmap", "overrideclrmapping").every((map) => map.attribute("bg1") === "lt1"),
  );
  if (!colour || !isUsual) return undefined;
  master.light ??=
    colourOfFill(elementsNamed(xmlOf(master.zip, master.relations.ofType("theme")[0]), "lt1")[0]) ?? "FFFFFF";
  return colour === "bg1" || colour === master.light ? ["bg1", master.light] : [colour];
}

function isFilled({ element }: Drawn): boolean {
  const fills = childElements(childAt(element, "sppr") ?? element).filter((child) => localName(child).endsWith("fill"));
  return (
    localName(element) !== "sp" ||
    (fills.length > 0 ? localName(fills[0]) !== "nofill" : childAt(element, "style") !== undefined)
  );
}

/** One with no known place may be anywhere. */
function overlaps(one: Bounds | undefined, other: Bounds): boolean {
  return !one || (one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom);
}

function contentOf(element: Element, layer: Layer, seen: Look, styles: (Element | undefined)[]): Block[] {
  const { manuscript, relations } = layer;
  const [about] = elementsNamed(element, "cnvpr");
  const look = { ...seen, href: relations.addressOf(childAt(about, "hlinkclick")) };
  const name = localName(element);
  if (name !== "pic" && name !== "graphicframe")
    return blocksOfTextBody(childAt(element, "txbody"), layer, look, styles);
  const graphic = blocksOfGraphic(childAt(element, "graphic", "graphicdata"), layer, look);
  if (graphic || manuscript.omits(look)) return graphic ?? [];
  const words = name === "pic" ? manuscript.picture(about?.attribute("descr")) : manuscript.object();
  return words ? [paragraph(words)] : [];
}

/** With groups opened. */
function shapesIn(group: Element | undefined): Drawn[] {
  return (group ? childElements(group) : []).flatMap((element): Drawn[] => {
    const name = localName(element);
    if (name === "alternatecontent") return shapesIn(alternativeIn(element));
    if (/pr$|^extlst$/.test(name)) return [];
    const [about] = childElements(element);
    const isHidden = isOn(childAt(about, "cnvpr"), "hidden");
    const transform =
      childAt(element, "xfrm") ?? childAt(element, "sppr", "xfrm") ?? childAt(element, "grpsppr", "xfrm");
    const [bounds, inner] = [boundsOf(transform, "off", "ext"), boundsOf(transform, "choff", "chext")];
    const placeholder = childAt(about, "nvpr", "ph");
    const type = placeholder && (placeholder.attribute("type") ?? "body");
    if (name !== "grpsp") return [{ element, bounds, isHidden, type, index: placeholder?.attribute("idx") }];
    return shapesIn(element).map((member) => ({
      ...member,
      isHidden: isHidden || member.isHidden,
      bounds:
        member.bounds && bounds && inner?.right !== inner?.left && inner
          ? boundsInGroup(member.bounds, bounds, inner)
          : member.bounds,
    }));
  });
}

function boundsOf(transform: Element | undefined, corner: string, size: string): Bounds | undefined {
  const [at, extent] = [childAt(transform, corner), childAt(transform, size)];
  const [x, y, width, height] = [
    numberNamed(at, "x"),
    numberNamed(at, "y"),
    numberNamed(extent, "cx"),
    numberNamed(extent, "cy"),
  ];
  // An angle is in 60,000ths of a degree, and a shape turns about its middle.
  const isOnItsSide = corner === "off" && Math.round(numberNamed(transform, "rot") / 5_400_000) % 2;
  const shift = (width - height) / 2;
  return isOnItsSide ? boundsAt(x + shift, y - shift, height, width) : boundsAt(x, y, width, height);
}

function commentsIn(list: Element, authors: Map<string | undefined, string | undefined>): OfficeComment[] {
  return elementsNamed(list, "cm")
    .flatMap((comment) => [comment, ...elementsNamed(comment, "reply")])
    .map((comment) => ({
      text: lineNamed(comment, "text") || lineOfRuns(childAt(comment, "txbody")),
      author: authors.get(attributeNamed(comment, "authorid")),
      date: attributeNamed(comment, "dt") ?? attributeNamed(comment, "created"),
    }));
}
