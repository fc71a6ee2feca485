import type { Block } from "../../../../document/model.js";
import { childElements, type Element } from "../../../markup/element.js";
import { attributeNamed, childrenNamed, elementsNamed, localName } from "../../../markup/xml-tree.js";
import type { Document } from "../../../reading.js";
import type { Zip } from "../../archives/zip.js";
import { childAt, metadataOf, xmlOf, xmlStretchesOf } from "../containers/parts.js";
import { boundsOfOdfShape, lengthInPoints, openOdf } from "../documents/odf.js";
import { isOffPage } from "../drawings/order.js";
import type { Manuscript } from "../text/manuscript.js";
import { blocksOfSlides, emptySlide, type Slide } from "./slide.js";

export function readOdp(zip: Zip, manuscript: Manuscript): Document {
  const { reader, body } = openOdf(zip, manuscript);
  const shared = xmlOf(zip, "styles.xml");
  const byName = (kind: string): Map<string | undefined, Element> =>
    new Map(elementsNamed(shared, kind).map((element) => [attributeNamed(element, "name"), element]));
  const [masters, layouts] = [byName("master-page"), byName("page-layout")];
  const shown = new Set<Element | undefined>();
  const slides: Slide[] = [];
  for (const stretch of xmlStretchesOf(body, ["page"]))
    for (const page of elementsNamed(stretch, "page", "header-decl", "footer-decl")) {
      if (localName(page) !== "page") {
        manuscript.margin(reader.blocksIn(page));
        continue;
      }
      const master = masters.get(attributeNamed(page, "master-page-name"));
      const layout = childAt(layouts.get(attributeNamed(master, "page-layout-name")), "page-layout-properties");
      const [width, height] = ["page-width", "page-height"].map((name) => lengthInPoints(attributeNamed(layout, name)));
      const slide = emptySlide(
        reader.styles.style("drawing-page", attributeNamed(page, "style-name")).look.isHidden ?? false,
      );
      const texts = new Map<string | undefined, Block[]>();
      for (const shape of shapesIn(page)) {
        const [bounds, kind] = [boundsOfOdfShape(shape), attributeNamed(shape, "class") ?? ""];
        const blocks = reader.blocksOfShape(shape, {
          isHidden: attributeNamed(shape, "display") === "none" || isOffPage(bounds, width, height),
        });
        texts.set(attributeNamed(shape, "id"), blocks);
        if (kind === "title" && slide.title.length === 0) slide.title = blocks;
        else if (/^(?:header|footer|date-time)$/.test(kind)) slide.margins.push({ blocks });
        else if (kind !== "page-number") slide.shapes.push({ blocks, bounds });
      }
      for (const line of shapesIn(page).filter((shape) => /^(?:connector|line)$/.test(localName(shape)))) {
        const style = reader.styles.style("graphic", attributeNamed(line, "style-name"));
        slide.connectors.push({
          ends: ["start-shape", "end-shape"].map((end) => texts.get(attributeNamed(line, end) ?? "none")),
          heads: style.markers.map((marker) => /arrow|triangle/i.test(marker)),
        });
      }
      slide.comments = childrenNamed(page, "annotation").map((annotation) => reader.commentOf(annotation));
      slide.speakerNotes = shapesIn(childAt(page, "notes"))
        .filter((shape) => /^(?:notes|)$/.test(attributeNamed(shape, "class") ?? ""))
        .flatMap((shape) => reader.blocksOfShape(shape, {}));
      slides.push(slide);
      shown.add(master);
    }
  for (const master of shown) {
    const fixed = shapesIn(master).filter((shape) => !attributeNamed(shape, "class") && !childAt(shape, "image"));
    manuscript.margin(fixed.flatMap((shape) => reader.blocksOfShape(shape, {})));
  }
  return manuscript.document(blocksOfSlides(slides, manuscript), metadataOf(zip));
}

/** With groups opened. */
function shapesIn(parent: Element | undefined): Element[] {
  return (parent ? childElements(parent) : []).flatMap((child) => {
    if (child.tag === "draw:g" || child.tag === "draw:a") return shapesIn(child);
    return child.tag.startsWith("draw:") ? child : [];
  });
}
