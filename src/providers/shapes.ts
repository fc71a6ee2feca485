import { type TNull, type TOptional, type TSchema, type TUnion, Type } from "@sinclair/typebox";

/** Services leave a field out or send null, as they please. */
export function Maybe<Schema extends TSchema>(schema: Schema): TOptional<TUnion<[Schema, TNull]>> {
  return Type.Optional(Type.Union([schema, Type.Null()]));
}

export const MaybeText = Maybe(Type.String());
export const MaybeNumber = Maybe(Type.Number());
export const Items = Type.Array(Type.Unknown());
export const MaybeItems = Maybe(Items);
