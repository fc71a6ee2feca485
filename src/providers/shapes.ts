import { Type } from "@sinclair/typebox";

/** Vendors leave a field out or send null, as they please. */
export const MaybeText = Type.Optional(Type.Union([Type.String(), Type.Null()]));
export const Items = Type.Array(Type.Unknown());
export const MaybeItems = Type.Optional(Type.Union([Items, Type.Null()]));
