// Loaded into the server under test, to report its event-loop delay and memory when asked.
import { monitorEventLoopDelay } from "node:perf_hooks";

const delay = monitorEventLoopDelay({ resolution: 5 });
delay.enable();
process.on("message", () => {
  const peakMb = process.resourceUsage().maxRSS / 1024;
  process.send({
    p99: delay.percentile(99) / 1e6,
    longest: delay.max / 1e6,
    rssMb: process.memoryUsage.rss() / 2 ** 20,
    peakMb,
  });
  delay.reset();
});
process.channel?.unref();
