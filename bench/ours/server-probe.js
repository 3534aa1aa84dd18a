// Loaded into the server with --import. At each message it reports the event loop's delay since the last, and memory.
import { monitorEventLoopDelay } from 'node:perf_hooks';

const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();
process.on('message', (isReset) => {
  const [median, p99, longest] = [delay.percentile(50), delay.percentile(99), delay.max].map(
    (ns) => ns / 1e6,
  );
  process.send({ median, p99, longest, resident: process.memoryUsage.rss() });
  if (isReset) delay.reset();
});
process.channel.unref();
