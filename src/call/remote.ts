import type { CallContext } from "../context.js";
import { isErrorCode, WebError } from "../core/errors.js";
import { isRecord, parseJson } from "../core/text.js";
import type { CallOptions, ToolResult } from "../core/types.js";

/** Client mode: has the direct API at `base` make the call. */
export async function callRemote(
  base: string,
  tool: string,
  args: Record<string, unknown>,
  { outputLimit }: CallOptions,
  context: CallContext,
): Promise<ToolResult> {
  const token = context.settings.WEB_ACCESS_KIT_TOKEN;
  const url = new URL(`${base}/tools/${tool}`);
  const headers = {
    "content-type": "application/json",
    "x-web-scope": headerValue(context.scope),
    "x-web-session": headerValue(context.session),
    ...(outputLimit && { "x-web-output-limit": `${outputLimit.bytes} ${outputLimit.lines}` }),
    ...(token && { authorization: `Bearer ${token}` }),
  };
  context.progress(`Asking ${url.host}`);
  const request = {
    url,
    method: "POST",
    headers,
    body: JSON.stringify(args),
    trusted: true,
    timeoutMs: Math.ceil(context.remainingMs()),
  };
  const { status, bytes } = await context.http.send(request, context).catch((error: unknown) => {
    if (context.signal.aborted || !(error instanceof WebError)) throw error;
    throw new WebError(
      error.code,
      `The direct API at ${url.host} could not be reached (${error.code}). Check WEB_ACCESS_KIT_URL, and that the server is running.`,
      { cause: error },
    );
  });

  const reply = parseJson(bytes.toString());
  if (status === 200 && isResult(reply)) return reply;
  if (status === 401)
    throw new WebError(
      "invalid_config",
      `The direct API at ${url.host} refused the token. Set WEB_ACCESS_KIT_TOKEN to the server's.`,
    );
  if (isRecord(reply) && typeof reply.error === "string")
    throw new WebError(isErrorCode(reply.code) ? reply.code : "http_status", reply.error);
  throw new WebError(
    "http_status",
    `${url.host} answered ${status}, and not as the direct API does. Check WEB_ACCESS_KIT_URL, with its prefix.`,
  );
}

/** Percent-encodes only what a header cannot carry. The server decodes it. */
function headerValue(text: string): string {
  return text.toWellFormed().replace(/[^!-$&-~]+/g, encodeURIComponent);
}

function isResult(value: unknown): value is ToolResult {
  return (
    isRecord(value) &&
    Array.isArray(value.content) &&
    typeof value.content[0]?.text === "string" &&
    isRecord(value.details)
  );
}
