import { setFlagsFromString } from "node:v8";

const NODE_20_BUDGET = 1_800_000;

/**
 * Node 20 optimises WebAssembly so soon that, for a large module, compiling costs more CPU than it saves. This
 * multiplies the threshold, by at most 1,000, for the modules that are started before the returned function is called.
 */
export function postponeOptimising(factor: number): () => void {
  if (!process.versions.v8.startsWith("11.")) return () => {};
  setFlagsFromString(`--wasm-tiering-budget=${NODE_20_BUDGET * factor}`);
  return () => setFlagsFromString(`--wasm-tiering-budget=${NODE_20_BUDGET}`);
}
