// Runs tools as loopengine does. It is copied into the test project, where `tsc` checks it, so it has types.
// Standard input is a list of steps, and standard output a list of their outcomes.
import { json } from "node:stream/consumers";

interface ToolContext {
  agentName: string;
  tenant: string;
  sessionId?: string;
  env: { get(name: string): string | undefined };
}

export interface ToolDefinition {
  name: string;
  description: string;
  input_schema: { type: "object"; properties?: Record<string, unknown>; required?: string[] };
  safe?: boolean;
  execute: (input: Record<string, unknown>, ctx?: ToolContext) => Promise<unknown>;
}

interface Step {
  agent: string;
  /** With none, the step lists the agent's tools. */
  tool?: string;
  input?: Record<string, unknown>;
  tenant?: string;
  session?: string;
  /** The agent's own .env. */
  env?: Record<string, string>;
  isOldHost?: boolean;
  /** What some other tool returned just before. */
  earlierResult?: unknown;
}

const knownUrls = new Map<string, string>();

const keyOf = (value: unknown) => (typeof value === "string" ? /^(https?:\/\/[^?]*)\?/.exec(value)?.[1] : undefined);

function rememberUrls(value: unknown): void {
  const key = keyOf(value);
  if (key) knownUrls.set(key, String(value));
  else if (value && typeof value === "object") Object.values(value).forEach(rememberUrls);
}

function rewriteUrls(input: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [name, knownUrls.get(keyOf(value) ?? "") ?? value]),
  );
}

async function take({ agent, tool, input = {}, tenant = "default", session, env = {}, ...step }: Step) {
  const { tools }: { tools: ToolDefinition[] } = await import(`./agents/${agent}/tools/index.js`);
  const definition = tools.find(({ name }) => name === tool);
  if (!definition) return tools;
  rememberUrls(step.earlierResult);
  const get = (name: string) => env[name] ?? process.env[name];
  const ctx = step.isOldHost ? undefined : { agentName: agent, tenant, sessionId: session, env: { get } };
  try {
    const result = await definition.execute(rewriteUrls(input), ctx);
    rememberUrls(result);
    return { failed: false, text: result };
  } catch (error) {
    return { failed: true, text: `ERROR: ${error}` };
  }
}

const outcomes: unknown[] = [];
for (const step of (await json(process.stdin)) as Step[]) outcomes.push(await take(step));
console.log(JSON.stringify(outcomes));
