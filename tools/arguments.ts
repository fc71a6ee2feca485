import { Type } from "@sinclair/typebox";

export const maxChars = Type.Integer({ minimum: 200, maximum: 40_000, default: 8000 });
