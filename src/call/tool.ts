import { type Static, type TObject, type TUnsafe, Type } from "@sinclair/typebox";
import type { CallContext } from "../context.js";
import type { ToolArguments, ToolDetails, ToolName } from "../core/contract.js";
import type { ToolOutput } from "../core/output.js";
import type { Settings } from "../core/settings.js";
import type { JsonSchema, ToolInfo } from "../core/types.js";

export interface Tool extends ToolInfo {
  /** The call's time limit, where it is not the usual one. */
  timeLimitMs?(settings: Settings): number;
  run(args: Record<string, unknown>, context: CallContext): Promise<ToolOutput>;
}

/** `unknown` where the schema and the library's type have the same arguments, and else nothing can be of this type. */
type Agrees<Schema, Declared> =
  Required<Schema> extends Required<Declared> ? (keyof Schema extends keyof Declared ? unknown : never) : never;

interface ToolDefinition<Name extends ToolName, Input extends TObject> extends Omit<Tool, "inputSchema" | "run"> {
  name: Name;
  input: Input & Agrees<Static<Input>, ToolArguments[Name]>;
  /** An argument with a default is declared as required here: it always has a value by now. */
  run(args: Static<Input>, context: CallContext): Promise<ToolOutput<ToolDetails[Name]>>;
}

export function defineTool<Name extends ToolName, Input extends TObject>({
  input,
  run,
  ...rest
}: ToolDefinition<Name, Input>): Tool {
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
