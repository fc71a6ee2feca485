import { clip, oneLine } from "../../../core/text.js";
import { listOf, type Part, partOf, type Spec, textOf } from "./spec.js";

const DEEPEST = 6;
/** A named schema inside another is spelled out there only if it has this few fields. */
const FEW_FIELDS = 12;
const LONGEST_VALUE = 200;
const CONSTRAINTS =
  "default const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems pattern example";
const FLAGS = ["nullable", "readOnly", "writeOnly", "deprecated"];

const referenceOf = (schema: unknown): string => textOf(partOf(schema).$ref);
const alternativesOf = (schema: Part): unknown[] => listOf(schema.oneOf ?? schema.anyOf);

export function nameOf(reference: string): string {
  return reference.startsWith("#") ? (reference.split("/").at(-1) ?? "") : reference;
}

/** Writes schemas as nested lists of their fields. */
export class Schemas {
  /** References that were named, and whether their fields have been shown anywhere. */
  readonly mentioned = new Map<string, { isShown: boolean }>();
  readonly #spec: Spec;

  constructor(spec: Spec) {
    this.#spec = spec;
  }

  /** Such as `(integer, required, minimum 1): What it is.` A parameter's `own` keys override its schema's. */
  summary(schema: unknown, labels: string[] = [], own: Part = {}): string {
    const part = { ...this.#flatten(schema, 0), ...own };
    const values = listOf(part.enum ?? this.#spec.resolve(part.items).enum).map(literal);
    const facts = [
      this.#typeOf(schema, 0),
      ...labels,
      ...FLAGS.filter((flag) => part[flag] === true),
      values.length > 0 ? `one of ${values.join(" ")}` : "",
      ...CONSTRAINTS.split(" ").map((key) => (isScalar(part[key]) ? `${key} ${literal(part[key])}` : "")),
    ].filter(Boolean);
    // A named object's description is its own, and would be repeated at each use.
    const isShared = referenceOf(schema) !== "" && part.properties !== undefined;
    const description = textOf(isShared ? (own.description ?? partOf(schema).description) : part.description);
    const summary = [facts.length > 0 ? ` (${facts.join(", ")})` : "", oneLine(description)].filter(Boolean).join(": ");
    this.#spec.spend(summary.length);
    return facts.length > 0 || summary === "" ? summary : `: ${summary}`;
  }

  /** A line for each field. `within` has the references that lead here. */
  fields(schema: unknown, depth = 0, within: readonly string[] = []): string[] {
    const reference = referenceOf(schema);
    const part = this.#flatten(schema, 0);
    const properties = Object.entries(partOf(part.properties));
    const isElsewhere = reference && depth > 0 && (within.length > 1 || properties.length > FEW_FIELDS);
    if (depth > DEEPEST || within.length > DEEPEST || within.includes(reference) || isElsewhere) return [];
    if (reference) this.mentioned.set(reference, { isShown: true });
    const path = reference ? [...within, reference] : within;
    const required = new Set(listOf(part.required));
    const item = (label: string, inner: unknown, labels: string[] = []): string[] => [
      `${"  ".repeat(depth)}- ${label}${this.summary(inner, labels)}`,
      ...this.fields(inner, depth + 1, path),
    ];
    const element = part.items ?? part.additionalProperties;
    const alternatives = alternativesOf(part).filter((inner) => referenceOf(inner) || partOf(inner).properties);
    return [
      ...properties.flatMap(([name, inner]) => item(`\`${name}\``, inner, required.has(name) ? ["required"] : [])),
      ...alternatives.flatMap((inner, index) => item(index === 0 ? "Either" : "Or", inner)),
      ...(element ? this.fields(element, depth, referenceOf(element) ? path : [...path, "[]"]) : []),
    ];
  }

  /** With its reference followed and the members of `allOf` merged in. */
  #flatten(schema: unknown, depth: number): Part {
    const part = this.#spec.resolve(schema);
    if (!part.allOf || depth > DEEPEST) return part;
    const members = [...listOf(part.allOf).map((member) => this.#flatten(member, depth + 1)), part];
    const properties = members.flatMap((member) => Object.entries(partOf(member.properties)));
    this.#spec.spend(properties.length);
    return {
      ...Object.fromEntries(members.flatMap(Object.entries)),
      properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
      required: members.flatMap((member) => listOf(member.required)),
    };
  }

  #typeOf(schema: unknown, depth: number): string {
    const part = this.#flatten(schema, 0);
    const reference = referenceOf(schema);
    if (reference && (part.properties || part.$ref || alternativesOf(part).length > 0 || depth > 2)) {
      if (!part.$ref && !this.mentioned.has(reference)) this.mentioned.set(reference, { isShown: false });
      return nameOf(reference);
    }
    if (depth > DEEPEST) return "";
    const inner = (value: unknown): string => this.#typeOf(value, depth + 1) || "any";
    if (part.items) return `array of ${inner(part.items)}`;
    if (alternativesOf(part).length > 0) return [...new Set(alternativesOf(part).map(inner))].join(" or ");
    if (typeof part.additionalProperties === "object" && !part.properties)
      return `map of ${inner(part.additionalProperties)}`;
    const type = [part.type ?? (part.properties && "object")].flat().map(textOf).join(" or ");
    return [type, textOf(part.format)].filter(Boolean).join(" ");
  }
}

const isScalar = (value: unknown): boolean => value !== undefined && typeof value !== "object";
const literal = (value: unknown): string =>
  `\`${isScalar(value) || value === null ? clip(oneLine(String(value)), LONGEST_VALUE) || '""' : "…"}\``;
