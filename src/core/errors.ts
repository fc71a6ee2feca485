export const ERROR_CODES = [
  "invalid_input",
  "invalid_config",
  "blocked_address",
  "not_allowed",
  "dns",
  "connect",
  "tls",
  "timeout",
  "aborted",
  "http_status",
  "rate_limited",
  "bot_wall",
  "needs_javascript",
  "too_large",
  "too_many_redirects",
  "unsupported_content",
  "providers_failed",
  "not_found",
  "internal",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** The one error that tools fail with: a code for programs, and a message that tells a model what to try. */
export class WebError extends Error {
  override readonly name: string = "WebError";
  readonly code: ErrorCode;

  /** A site's or a vendor's own short reason. A tool's error has it at the end of its message, inside a fence. */
  readonly quoted: string | undefined;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { quoted?: string }) {
    super(message, options);
    this.quoted = options?.quoted;
    this.code = code;
  }
}

export function isErrorCode(value: unknown): value is ErrorCode {
  return ERROR_CODES.includes(value as ErrorCode);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof WebError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For hosts that show a model only an error's message. */
export function withCodeInMessage(error: unknown): unknown {
  return error instanceof WebError ? new WebError(error.code, `${error.code}: ${error.message}`) : error;
}

/** Node's or a library's own code for a failure, such as ECONNRESET. */
export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}
