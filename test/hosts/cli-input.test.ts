import { expect, it } from "vitest";
import { typeOfFile } from "../../src/hosts/cli/input.js";

it.each([
  ["talk.ass", "[Events]\nDialogue: one\nDialogue: two", "text/plain"],
  ["README", "Use <p> for a paragraph.\nAnd so on.", "text/plain"],
  ["rents.csv", "a,b", "text/csv"],
  ["index.php", "<!doctype html><p>Pears", undefined],
  ["part.tpl", "<div>Pears</div>", undefined],
  ["farms.geojson", '{"type": "Point"}', undefined],
  ["-", "Pears <b>and</b> plums", undefined],
])("types %s", (path, text, type) => expect(typeOfFile(path, Buffer.from(text))).toBe(type));
