import { type Static, type TObject, type TUnsafe, Type } from "@sinclair/typebox";
import type { CallContext } from "./context.js";
import type { Part } from "./fence.js";
import type { Settings } from "./settings.js";
import type { ImageContent, JsonSchema, ToolInfo } from "./types.js";

export interface ToolOutput {
  /** The text for the model, in order. The call's notes follow it. */
  parts: Part[];
  /** Text that belongs after the notes, such as the outline that one of them introduces. */
  appendix?: Part[];
  image?: ImageContent;
  details: object;
}

export interface Tool extends ToolInfo {
  /** The call's time limit, where it is not the usual one. */
  timeLimitMs?(settings: Settings): number;
  run(args: Record<string, unknown>, context: CallContext): Promise<ToolOutput>;
}

interface ToolDefinition<Input extends TObject> extends Omit<Tool, "inputSchema" | "run"> {
  input: Input;
  /** An argument with a default is declared as required here: it always has a value by now. */
  run(args: Static<Input>, context: CallContext): Promise<ToolOutput>;
}

export function defineTool<Input extends TObject>({ input, run, ...rest }: ToolDefinition<Input>): Tool {
  // The round trip leaves plain JSON Schema, whichever TypeBox the host supplies.
  const { required: declared = [], ...schema }: JsonSchema = JSON.parse(JSON.stringify(input));
  const required = declared.filter((name) => schema.properties?.[name]?.default === undefined);
  return {
    ...rest,
    inputSchema: required.length > 0 ? { ...schema, required } : schema,
    run: (args, context) => run(args as Static<Input>, context),
  };
}

/** One of some strings, as a plain `enum`: several model providers refuse `anyOf` and `const`. */
export function choice<const Value extends string>(
  values: readonly Value[],
  options: { default?: NoInfer<Value>; description?: string } = {},
): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: "string", enum: values, ...options });
}
