// Makes the fetches listed in its argument, in turn, and prints how they and their threads ended.
// It never closes its kit: it must exit all the same.
import { setTimeout as sleep } from "node:timers/promises";
import { createWebResearch } from "../../dist/index.js";

const workers = [];
process.on("worker", (worker) => {
  const seen = { answers: 0, ended: false };
  workers.push(seen);
  worker.on("exit", () => Object.assign(seen, { ended: true }));
  worker.on("error", ({ code }) => Object.assign(seen, { error: code }));
  // A listener for messages would keep the process alive by itself.
  const emit = worker.emit.bind(worker);
  worker.emit = (event, ...args) => {
    if (event === "message") seen.answers += 1;
    return emit(event, ...args);
  };
});

const kit = createWebResearch();
const outcomes = [];
for (const { url, timeoutMs, abortOn } of JSON.parse(process.argv[2])) {
  const controller = new AbortController();
  const onProgress = (message) => {
    if (abortOn && message.startsWith(abortOn)) void sleep(200).then(() => controller.abort());
  };
  const outcome = await kit.call("web_fetch", { url }, { timeoutMs, onProgress, signal: controller.signal }).then(
    ({ details: { body, notes } }) => ({ body, notes }),
    ({ code }) => ({ code }),
  );
  outcomes.push(outcome);
}

// The pipes are this process's own standard streams.
const active = () => process.getActiveResourcesInfo().filter((name) => name !== "PipeWrap");
// Threads and sockets take a moment to close. One that leaked is still there after all these turns.
for (let turn = 0; turn < 100 && (turn < 2 || active().length > 0); turn++) await sleep(20);
const resources = active();
process.on("exit", () => console.log(JSON.stringify({ outcomes, workers, resources })));
