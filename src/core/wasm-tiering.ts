import { setFlagsFromString } from "node:v8";

const NODE_20_BUDGET = 1_800_000;
const LATER = 200;

/**
 * Node 20 optimises WebAssembly so soon that, for a large module, compiling costs more CPU than it saves. A module
 * takes the threshold as it is started, so only those started before the returned function is called are affected.
 */
export function postponeOptimising(): () => void {
  if (!process.versions.v8.startsWith("11.")) return () => {};
  setFlagsFromString(`--wasm-tiering-budget=${NODE_20_BUDGET * LATER}`);
  return () => setFlagsFromString(`--wasm-tiering-budget=${NODE_20_BUDGET}`);
}
