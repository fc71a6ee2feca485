import { Zip } from "../../archives/zip.js";

/** A flat OpenDocument file, which is one XML text, as the parts that its packed twin has. */
export function partsOfFlatFile(xml: string): Zip {
  const parts = new Map([["mimetype", /:mimetype=["']([^"']*)/.exec(xml)?.[1] ?? ""]]);
  const [first, ...objects] = xml
    .replace(/<office:binary-data>[^<]*<\/office:binary-data>/g, "")
    // It is decoded already, whatever it declares.
    .replace(/^<\?xml[^>]*>/, "")
    .split(/(?=<draw:object[\s>])/);
  // A chart is a document of its own, whose table must not pass for a sheet.
  const rests = objects.map((text, at) => {
    const [start, end] = [text.search(/<office:document\s/), text.indexOf("</draw:object>")];
    if (start < 0 || end < start) return text;
    parts.set(`${at}/content.xml`, text.slice(start, end));
    return `<draw:object xlink:href="${at}">${text.slice(end)}`;
  });
  const content = first + rests.join("");
  const head = content.slice(0, Math.max(0, content.indexOf("<office:body")));
  return Zip.of(parts.set("content.xml", content).set("styles.xml", head).set("meta.xml", head));
}
