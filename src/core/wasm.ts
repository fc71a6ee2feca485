import { MEGABYTE, outOfMemory } from "./limits.js";
import { type PackagedName, packagedFile } from "./packaged.js";
import { postponeOptimising } from "./wasm-tiering.js";

export const WASM_MEMORY_MB = 224;

const WASM_PAGE_BYTES = 65_536;
const MEMORY_SECTION = 5;

interface Memory {
  buffer: ArrayBufferLike;
}

/** Starts a module, as the `initSync` of a package made with wasm-bindgen does. */
type Init = (options: { module: Uint8Array }) => { memory: Memory } | Promise<{ memory: Memory }>;

const memories = new Map<PackagedName, Promise<Memory>>();
let hasTrapped = false;

/** A module that has trapped cannot be started again, so its thread must be ended. */
export function isWasmSpent(): boolean {
  return hasTrapped;
}

/**
 * Does `work` with a WebAssembly library, which is started on first use with a cap on its memory: a worker's own
 * limits cover only the JavaScript heap. For worker threads alone.
 */
export async function withWasm<Result>(
  name: PackagedName,
  init: Init,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const starting = memories.get(name) ?? start(init, capMemory(packagedFile(name), WASM_MEMORY_MB));
  memories.set(name, starting);
  const memory = await starting;
  let onTrap: (error: unknown) => void = () => {};
  try {
    return await new Promise<Result>((resolve, reject) => {
      // In an async export, a trap is thrown from a microtask and the export's own promise never settles.
      onTrap = reject;
      process.once("uncaughtException", onTrap);
      Promise.resolve(work()).then(resolve, reject);
    });
  } catch (error) {
    if (!(error instanceof Error && error.name === "RuntimeError")) throw error;
    hasTrapped = true;
    // A failed allocation traps as any other fault does. Buffers grow by doubling, so one can fail at a third of the cap.
    if (memory.buffer.byteLength < (WASM_MEMORY_MB * MEGABYTE) / 3) throw error;
    throw outOfMemory(WASM_MEMORY_MB, error);
  } finally {
    process.off("uncaughtException", onTrap);
  }
}

async function start(init: Init, module: Uint8Array): Promise<Memory> {
  const restore = postponeOptimising(60);
  try {
    return (await init({ module })).memory;
  } finally {
    restore();
  }
}

/** A copy of a module that has one memory, with a maximum written into its declaration. */
export function capMemory(module: Uint8Array, megabytes: number): Uint8Array {
  let at = 8;
  const readNumber = (): number => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = module[at++] ?? 0;
      value |= (byte & 0x7f) << shift;
    }
    return value;
  };
  while (at < module.length) {
    const start = at++;
    const end = readNumber() + at;
    if (module[start] === MEMORY_SECTION) {
      at += 2; // The count of memories, and the flag that says whether there is a maximum.
      const limits = [1, 1, ...leb128(readNumber()), ...leb128((megabytes * MEGABYTE) / WASM_PAGE_BYTES)];
      const section = Uint8Array.of(MEMORY_SECTION, limits.length, ...limits);
      return Buffer.concat([module.subarray(0, start), section, module.subarray(end)]);
    }
    at = end;
  }
  throw new Error("the WebAssembly module declares no memory");
}

function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >>> 7)];
}
