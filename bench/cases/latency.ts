// What a user waits for: the command line's start, and one decision once the model is loaded.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { useKernels } from '../../dist/numeric/kernels.js';
import { availableVariants, loadKernels } from '../../dist/node/addon.js';
import {
  enroll,
  loadStarterRecogniser,
  readCorpus,
  readUtterance,
  utteranceAt,
  verify,
} from '../../dist/node/index.js';
import { sharedData, type BenchCase } from '../harness.js';

const ROUNDS = 31;
const CLIP_SECONDS = 3;

/** Sorted milliseconds of each job, which take turns. */
function timeInTurns(jobs: readonly (() => unknown)[]): number[][] {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    jobs.forEach((job, i) => {
      const started = performance.now();
      job();
      times[i].push(performance.now() - started);
    });
  }
  return times.map((own) => own.sort((a, b) => a - b));
}

const median = (sorted: readonly number[]): number => sorted[sorted.length >> 1];

function printRow(name: string, sorted: readonly number[], limit?: number): void {
  const verdict =
    limit === undefined ? '' : `${median(sorted) <= limit ? 'meets' : 'MISSES'} ${limit.toFixed(0)} ms`;
  console.log(
    `| ${name} | ${median(sorted).toFixed(1)} | ${sorted[0].toFixed(1)} to ${sorted[ROUNDS - 1].toFixed(1)} | ${verdict} |`,
  );
}

const latency: BenchCase = async () => {
  console.log(`\n### Latency\n\n| | Median, ms | Range of ${ROUNDS} | Required |\n|---|---|---|---|`);
  const cli = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
  const [bare, help] = timeInTurns(
    [
      ['-e', '0'],
      [cli, '--help'],
    ].map((args) => () => execFileSync(process.execPath, args)),
  );
  printRow('Bare Node', bare);
  printRow('`sonorant --help`', help, median(bare) + 100);

  const corpus = await readCorpus(sharedData('data', 'speechocean', 'enroll.csv'));
  const [first, second] = await Promise.all([0, 1].map((row) => readUtterance(utteranceAt(corpus, row))));
  const clip = { ...second, channels: [second.channels[0].subarray(0, CLIP_SECONDS * second.sampleRate)] };
  const recogniser = loadStarterRecogniser();
  const speaker = enroll(recogniser, 'speaker', [first]);
  for (const variant of availableVariants()) {
    useKernels(() => loadKernels(variant));
    const seconds = (clip.channels[0].length / clip.sampleRate).toFixed(1);
    printRow(
      `\`verify\`, ${seconds} s clip, ${variant}`,
      timeInTurns([() => verify(recogniser, speaker, clip)])[0],
      20,
    );
  }
  useKernels(loadKernels);
};

export default latency;
