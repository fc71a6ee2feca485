// Imported on the first request: undici is the slowest dependency to load.
export { Agent } from "undici";
