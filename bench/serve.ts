import { createInterface } from 'node:readline';
import '../dist/node/install.js';

/** Times `work` each time the harness asks. `digest` reduces its result to numbers that peers must match. */
export async function serve<Result>(
  work: () => Result | Promise<Result>,
  digest: (result: Result) => ArrayLike<number>,
  peakBytesOfChildren?: () => number,
): Promise<void> {
  for await (const request of createInterface({ input: process.stdin })) {
    if (request !== 'run') break;
    const started = performance.now();
    const result = await work();
    const seconds = (performance.now() - started) / 1000;
    console.log(
      JSON.stringify({ seconds, digest: Array.from(digest(result)), memory: peakBytesOfChildren?.() }),
    );
  }
}
