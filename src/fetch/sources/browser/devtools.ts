// The DevTools protocol over a pipe: JSON messages, each ended by a NUL.
import type { Readable, Writable } from "node:stream";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { TEXT_LIMIT, tooLarge } from "../../../core/limits.js";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

export type Listeners = { [Name in keyof Events]?: (event: Events[Name][0]) => void };

/** The browser itself, or one tab. */
export interface Session {
  send<Name extends keyof Commands>(
    method: Name,
    ...params: Commands[Name]["paramsType"]
  ): Promise<Commands[Name]["returnType"]>;
  listen(listeners: Listeners): void;
  /** Fails what it still waits for, since a tab that has gone answers nothing. */
  end(reason: unknown): void;
}

interface Message {
  id?: number;
  sessionId?: string;
  method?: keyof Events;
  params?: never;
  result?: never;
  error?: { message: string };
}

/** The browser's own refusal of one command. */
export class ProtocolError extends Error {}

/** A page chooses how large its markup is, and JSON's escapes add to that. */
const LONGEST_MESSAGE = 1.5 * TEXT_LIMIT;

export class DevTools {
  readonly #commands: Writable;
  readonly #waiting = new Map<
    number,
    { sessionId: string; resolve(result: never): void; reject(error: unknown): void }
  >();
  readonly #listeners = new Map<string, Listeners>();
  #lastId = 0;
  #pieces: Buffer[] = [];
  #size = 0;
  #ended: { reason: unknown } | undefined;

  constructor(commands: Writable, replies: Readable) {
    this.#commands = commands;
    replies.on("data", (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(0); end >= 0; start = end + 1, end = chunk.indexOf(0, start)) {
        this.#gather(chunk.subarray(start, end));
        this.#dispatch();
      }
      this.#gather(chunk.subarray(start));
    });
  }

  /** With no id, the browser's own. */
  session(sessionId = ""): Session {
    let ended: { reason: unknown } | undefined;
    return {
      send: (method, ...[params]) =>
        new Promise((resolve, reject) => {
          const over = this.#ended ?? ended;
          if (over) return reject(over.reason);
          const id = ++this.#lastId;
          this.#waiting.set(id, { sessionId, resolve, reject });
          this.#commands.write(`${JSON.stringify({ id, method, params, sessionId: sessionId || undefined })}\0`);
        }),
      listen: (listeners) => void this.#listeners.set(sessionId, { ...this.#listeners.get(sessionId), ...listeners }),
      end: (reason) => {
        ended ??= { reason };
        this.#listeners.delete(sessionId);
        for (const [id, waiter] of this.#waiting) if (waiter.sessionId === sessionId) this.#fail(id, reason);
      },
    };
  }

  end(reason: unknown): void {
    this.#ended ??= { reason };
    for (const id of this.#waiting.keys()) this.#fail(id, reason);
  }

  #fail(id: number, reason: unknown): void {
    this.#waiting.get(id)?.reject(reason);
    this.#waiting.delete(id);
  }

  #gather(piece: Buffer): void {
    this.#size += piece.length;
    if (this.#size <= LONGEST_MESSAGE) this.#pieces.push(piece);
  }

  #dispatch(): void {
    const isWhole = this.#size <= LONGEST_MESSAGE;
    const text = Buffer.concat(this.#pieces, isWhole ? this.#size : 40).toString();
    this.#pieces = [];
    this.#size = 0;
    if (!isWhole) {
      this.#fail(Number(/^\{"id":(\d+)/.exec(text)?.[1]), tooLarge("The rendered page", TEXT_LIMIT));
      return;
    }
    let message: Message;
    try {
      message = JSON.parse(text);
    } catch (error) {
      this.end(error);
      return;
    }
    const { id = 0, sessionId = "", method, params, result, error } = message;
    if (method) this.#listeners.get(sessionId)?.[method]?.(params as never);
    else if (error) this.#fail(id, new ProtocolError(error.message));
    else this.#waiting.get(id)?.resolve(result as never);
    this.#waiting.delete(id);
  }
}
