// Imported on the first request. The package's index takes three times as long to load as these two files, and replaces
// the dispatcher of the host's own `fetch`.
export { default as request } from "undici/lib/api/api-request.js";
export { default as Agent } from "undici/lib/dispatcher/agent.js";
