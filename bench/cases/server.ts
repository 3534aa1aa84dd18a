// `sonorant serve` under 50 concurrent requests: its event loop, its speed beside batch scoring, and its memory.
// SONORANT_BENCH_SECONDS shortens the ten minutes, and SONORANT_BENCH_MODEL replaces the starter model.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import * as sonorant from '../../dist/node/index.js';
import { sharedData, type BenchCase } from '../harness.js';

const CLIENTS = 50;
const SECONDS = Number(process.env.SONORANT_BENCH_SECONDS ?? 600);
const ROUNDS = Number(process.env.SONORANT_BENCH_ROUNDS ?? 3);
const MODEL = process.env.SONORANT_BENCH_MODEL ?? 'starter';
const MEMORY_SAMPLES = 20;

type Probe = Record<'median' | 'p99' | 'longest' | 'resident', number>;
type Call = readonly [route: string, body: Buffer];

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const verdict = (isMet: boolean, target: string): string => `${isMet ? 'meets' : 'MISSES'} ${target}`;

async function probe(server: ChildProcess, isReset = false): Promise<Probe> {
  server.send(isReset);
  return (await once(server, 'message'))[0] as Probe;
}

const agent = new Agent({ keepAlive: true });

/** Keeps `CLIENTS` requests under way until `next` has no more, and gives each answer to `use`. */
async function load(
  url: string,
  next: (n: number) => Call | undefined,
  use?: (answer: never, n: number) => void,
): Promise<number> {
  let count = 0;
  async function client(): Promise<void> {
    for (let call = next(count); call; call = next(count)) {
      const n = count++;
      const [response] = await once(
        request(url + call[0], { method: 'POST', agent }).end(call[1]),
        'response',
      );
      const answer = await json(response);
      if (response.statusCode !== 200) throw new Error(JSON.stringify(answer));
      use?.(answer as never, n);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return count;
}

async function timed(job: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await job();
  return (performance.now() - started) / 1000;
}

function rowsOf(corpus: sonorant.Corpus): { speaker: string; body: Buffer }[] {
  return sonorant
    .columnTexts(corpus.table, 'speaker')
    .map((speaker, row) => ({ speaker, body: readFileSync(sonorant.utteranceAt(corpus, row).path) }));
}

async function measure(server: ChildProcess, path: string, scratch: string): Promise<void> {
  const url = /http\S+/.exec(
    String((await once(server.stdout as NodeJS.ReadableStream, 'data'))[0]),
  )?.[0] as string;
  const [enrollment, test] = await Promise.all(
    ['enroll', 'test'].map((part) => sonorant.readCorpus(sharedData('data', 'librispeech', `${part}.csv`))),
  );
  const enrollments = rowsOf(enrollment).map(({ speaker, body }): Call => [
    `/enroll?speaker=${speaker}`,
    body,
  ]);
  await load(url, (n) => enrollments[n]);
  const tests = rowsOf(test);

  // Both decode every recording, score it against everyone, and decide. The first round warms them.
  const { model } = await sonorant.openRecogniser(MODEL, { threads: 0 });
  const enroll = sonorant.loadSpeakers(path);
  const [batch, served, best]: number[][] = [[], [], []];
  for (let round = 0; round <= ROUNDS; round++) {
    const expected = tests.map(() => -Infinity);
    const options = { enroll, test, decide: true, cache: join(scratch, `cache${round}`) };
    batch[round] = await timed(async () => {
      const { trials } = await sonorant.scoreCorpus(model, options);
      trials.scores.forEach(
        (score, i) =>
          (expected[trials.utteranceIndex[i]] = Math.max(expected[trials.utteranceIndex[i]], score)),
      );
    });
    const keep = ({ ranking }: sonorant.Identification, n: number): number => (best[n] = ranking[0].score);
    served[round] = await timed(() => load(url, (n) => tests[n] && ['/identify', tests[n].body], keep));
    if (!expected.every((score, n) => Math.abs(score - best[n]) < 0.01))
      throw new Error('The scores differ.');
  }
  const [batchRate, servedRate] = [batch, served].map((seconds) => tests.length / median(seconds.slice(1)));

  await probe(server, true);
  const samples: Probe[] = [];
  const timer = setInterval(async () => samples.push(await probe(server)), (1000 * SECONDS) / MEMORY_SAMPLES);
  const until = performance.now() + 1000 * SECONDS;
  const count = await load(url, (n) => {
    const { speaker, body } = tests[n % tests.length];
    const route =
      n % 20 === 0
        ? `/enroll?replace=true&speaker=new${n % 100}`
        : n % 2
          ? `/verify?speaker=${speaker}`
          : '/identify';
    return performance.now() < until ? [route, body] : undefined;
  }).finally(() => clearInterval(timer));
  const { median: usual, p99, longest } = await probe(server);
  const quarter = MEMORY_SAMPLES / 4;
  const [early, late] = [samples.slice(0, quarter), samples.slice(-quarter)].map((part) =>
    median(part.map(({ resident }) => resident / 1e6)),
  );

  console.log(`
### The server under ${CLIENTS} concurrent requests: ${model.description}, ${enroll.length} speakers

| | Measured | Required |
|---|---|---|
| \`scoreCorpus\` with \`decide\`, recordings/s | ${batchRate.toFixed(1)} | |
| \`/identify\`, recordings/s | ${servedRate.toFixed(1)}, ${(servedRate / batchRate).toFixed(2)} × | ${verdict(servedRate >= 0.8 * batchRate, '0.8 ×')} |
| Mixed requests in ${SECONDS} s | ${count} | |
| Event-loop delay, ms: median, 99th percentile, longest | ${[usual, p99, longest].map((ms) => ms.toFixed(1)).join(', ')} | ${verdict(p99 < 30, '30 ms')} |
| Resident MB in the first and last quarters | ${early.toFixed(0)}, ${late.toFixed(0)} | ${verdict(late <= 1.1 * early, '10% growth')} |

Resident MB: ${samples.map(({ resident }) => (resident / 1e6).toFixed(0)).join(' ')}`);
}

const serverCase: BenchCase = async (scratch) => {
  const path = join(scratch, 'speakers.safetensors');
  const server = fork(
    fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url)),
    ['serve', '--port', '0', '--speakers', path, '--model', MODEL],
    {
      execArgv: ['--import', new URL('../ours/server-probe.js', import.meta.url).href],
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    },
  );
  try {
    await measure(server, path, scratch);
  } finally {
    agent.destroy();
    server.kill();
    if (server.exitCode === null) await once(server, 'exit');
  }
};

export default serverCase;
