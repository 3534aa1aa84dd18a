import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { files } from '../../src/core/platform.js';
import { keyedRandom } from '../../src/core/random.js';
import { checkStore, openStore, writeSyntheticCorpus } from '../../src/index.js';
import { CLI } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { start, startSonorant, until } from './cluster.js';

const KILLS = 20;
const RESULTS = ['model.safetensors', 'scores.txt', 'metrics.json'];
const WATCH = new URL('watch-writes.js', import.meta.url).href;

const folder = scratchFolder();
const corpus = join(folder, 'corpus.csv');
const runArgs = (out: string) => [
  ...['run', corpus, '--out', out, '--threads', '1'],
  ...['--model', 'ivector', '--components', '4', '--rank', '3', '--no-augment'],
];

function startWatched(out: string, env: Record<string, string> = {}) {
  const log = join(scratchFolder(), 'log');
  writeFileSync(log, '');
  const child = start(process.execPath, ['--import', WATCH, CLI, ...runArgs(out)], {
    env: { WRITE_LOG: log, ...env },
  });
  const steps = () => readFileSync(log, 'utf8').split('\n').slice(0, -1);
  const renamed = () =>
    steps().flatMap((step) => (step.startsWith('renamed ') ? relative(out, resolve(step.slice(8))) : []));
  return { ...child, steps, renamed };
}

const filesIn = (root: string) =>
  (readdirSync(root, { recursive: true }) as string[]).filter((name) => statSync(join(root, name)).isFile());
const litterIn = (root: string) =>
  (readdirSync(root, { recursive: true }) as string[]).filter((name) =>
    /\.sonorant-(partial|lock)/.test(name),
  );

const whole = join(folder, 'whole');
let totalSteps: number;
beforeAll(async () => {
  writeSyntheticCorpus(folder, { speakers: 9, utterances: 4, wordsPerUtterance: 3, sampleRate: 8000 });
  const run = startWatched(whole);
  expect(await run.ended).toMatchObject({ status: 0 });
  totalSteps = run.steps().length;
});

const isAsInWhole = (out: string, name: string) =>
  existsSync(join(whole, name)) && readFileSync(join(out, name)).equals(readFileSync(join(whole, name)));

async function finish(out: string) {
  const rerun = startWatched(out);
  expect(await rerun.ended).toMatchObject({ status: 0 });
  expect(RESULTS.filter((name) => isAsInWhole(out, name))).toEqual(RESULTS);
  expect(litterIn(out)).toEqual([]);
  return rerun;
}

describe('a run that is killed', () => {
  // One point in each twentieth of its writing.
  const random = keyedRandom(Number(process.env.SONORANT_TEST_SEED ?? 1), 'kills');
  const points = Array.from({ length: KILLS }, (_, i) => (i + random.uniform()) / KILLS);

  it(
    'gives the same bytes when run again, and redoes nothing that had finished',
    { timeout: 900_000 },
    async () => {
      let kept = 0;
      async function killAt(point: number) {
        const out = join(folder, `killed-${point}`);
        // A slow machine saves a few more checkpoints, so the last steps of one run may not exist in another.
        const step = 1 + Math.floor(point * 0.95 * totalSteps);
        expect((await startWatched(out, { SIGNAL_AT_STEP: String(step) }).ended).status).toBeNull();
        const finished = filesIn(out).filter(
          (name) =>
            /\.sonorant-receipts.\w+\.json$/.test(name) ||
            (/^sonorant-cache.\w+\.safetensors$/.test(name) && isAsInWhole(out, name)),
        );
        const rewritten = (await finish(out)).renamed();
        expect(finished.filter((name) => rewritten.includes(name))).toEqual([]);
        kept += finished.length;
      }
      await Promise.all(
        [0, 1].map(async (lane) => {
          for (const point of points.filter((_, i) => i % 2 === lane)) await killAt(point);
        }),
      );
      expect(kept).toBeGreaterThan(5 * KILLS);
    },
  );
});

describe.skipIf(process.platform === 'win32')('a run that is interrupted', () => {
  it('says how to resume after Ctrl-C', async () => {
    const out = join(folder, 'interrupted');
    const child = startWatched(out, { SIGNAL_AT_STEP: '10', SIGNAL: 'SIGINT' });
    expect(await child.ended).toMatchObject({
      status: 130,
      output: expect.stringMatching(/same command again to resume/),
    });
    await finish(out);
  });

  it('keeps a second writer out while it lives, and no longer', async () => {
    const out = join(folder, 'contested');
    const first = startWatched(out, { SIGNAL_AT_STEP: '40', SIGNAL: 'SIGSTOP' });
    await until(() => first.steps().length === 40);
    expect(await startSonorant(runArgs(out)).ended).toMatchObject({
      status: 1,
      output: expect.stringMatching(/Process \d+ .* is writing here/),
    });
    await first.stop();
    await finish(out);
  });
});

it('lets one file have one writer at a time', () => {
  const out = scratchFolder();
  const first = files().createOutput(join(out, 'a.txt'));
  expect(() => files().createOutput(join(out, 'a.txt'))).toThrow(/a\.txt: Process \d+ .* is writing here/);
  files().createOutput(join(out, 'b.txt')).commit();
  first.commit();
  files().createOutput(join(out, 'a.txt')).abort();
  expect(litterIn(out)).toEqual([]);
});

// A limit on the size of files refuses a write part of the way through, as a full disk does.
describeWith(['sh'], 'a full disk', () => {
  const cramped = (args: string[]) =>
    start('sh', ['-c', 'ulimit -f 40; exec "$@"', 'sh', process.execPath, CLI, ...args]).ended;
  const refusal = { status: 1, output: expect.stringMatching(/error: .*largest size allowed/) };

  it('stops a run, which finishes once there is room', async () => {
    const out = join(folder, 'cramped');
    expect(await cramped(runArgs(out))).toMatchObject(refusal);
    expect(litterIn(out)).toEqual([]);
    await finish(out);
  });

  it('leaves the last good store readable', async () => {
    const out = join(folder, 'store');
    const args = (preset: string) => [
      'features',
      corpus,
      '--preset',
      preset,
      '--out',
      out,
      '--threads',
      '2',
      '--skip-bad',
    ];
    await startSonorant(args('kaldi-mfcc')).ended;
    const { fingerprint } = openStore(out);
    expect(await cramped(args('kaldi-fbank'))).toMatchObject(refusal);
    expect(openStore(out).fingerprint).toBe(fingerprint);
    await checkStore(out);
    expect(litterIn(out)).toEqual([]);
  });
});
