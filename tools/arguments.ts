import { Type } from "@sinclair/typebox";

export const maxChars = Type.Integer({ minimum: 200, maximum: 40_000, default: 8000 });

export const also = Type.Optional(
  Type.Array(Type.String(), { description: "Up to 4 other wordings of query, in words that the page may use" }),
);

export const find = Type.Optional(Type.String({ description: "Count and show every place with exactly this text" }));
