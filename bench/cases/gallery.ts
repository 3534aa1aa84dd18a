// What a large gallery costs: 100,000 neural speakers in a service, and 10,000 starter speakers on the command line.
import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serialize } from 'node:v8';
import { openHeardGallery } from '../../dist/node/gallery/heard-gallery.js';
import * as s from '../../dist/node/index.js';
import { speakerOf } from '../../dist/speakers/recogniser/enroll.js';
import { ENROLLMENT_FORMS, hear } from '../../dist/speakers/recogniser/hear.js';
import type { Heard } from '../../dist/speakers/recogniser/heard.js';
import { sharedData, type BenchCase } from '../harness.js';

const NEURAL_SPEAKERS = Number(process.env.SONORANT_BENCH_SPEAKERS ?? 100_000);
const STARTER_SPEAKERS = NEURAL_SPEAKERS / 10;
const ROUNDS = Number(process.env.SONORANT_BENCH_ROUNDS ?? 7);
const RECORDINGS = 3;
const REAL_SPEAKERS = 3;
const fileAt = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

function printRow(name: string, value: number, unit: string, limit?: number): void {
  const verdict = limit === undefined ? '' : `${value <= limit ? 'meets' : 'MISSES'} ${limit} ${unit}`;
  console.log(`| ${name} | ${value.toFixed(unit === '×' ? 2 : 1)} ${unit} | ${verdict} |`);
}

function printGrowth(name: string, [small, large]: readonly number[], sizes: readonly number[]): void {
  printRow(`${name}, among ${sizes[0]}`, small, 'ms');
  printRow(`Among ${sizes[1].toLocaleString('en')}`, large, 'ms');
  printRow('The ratio', large / small, '×', 2);
}

/** The median milliseconds of each job, which take turns after a round to warm up. */
async function timeInTurns(jobs: readonly ((round: number) => unknown)[]): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [i, job] of jobs.entries()) {
      const started = performance.now();
      await job(round);
      if (round > 0) times[i].push(performance.now() - started);
    }
  }
  return times.map(median);
}

/** The files of each real speaker: those to enroll from, and then the tests. */
async function realVoices(): Promise<string[][]> {
  const voices = new Map<string, string[]>();
  for (const list of ['enroll.csv', 'test.csv']) {
    const { table } = await s.readCorpus(sharedData('data', 'speechocean', list));
    const paths = s.columnTexts(table, 'path').map((path) => sharedData('data', 'speechocean', path));
    s.columnTexts(table, 'speaker').forEach((name, row) =>
      voices.set(name, [...(voices.get(name) ?? []), paths[row]]),
    );
  }
  return [...voices.values()];
}

/** A speaker whose recordings are those of `like`, with one random sign for each dimension: another voice. */
function madeUp(model: s.Recogniser, like: s.Speaker, index: number): s.Speaker {
  const random = s.keyedRandom(0, 'voice', index);
  const signs = Float32Array.from(like.enrolled[0][0].vectors.data, () => Math.sign(random.normal()));
  const flip = (rows?: s.Frames): s.Frames | undefined =>
    rows && { ...rows, data: rows.data.map((value, at) => value * signs[at % rows.cols]) };
  const recordings = like.recordings.map(({ embeddings, ...recording }) => ({
    ...recording,
    embeddings: { full: flip(embeddings?.full), narrow: flip(embeddings?.narrow) },
  }));
  return speakerOf(model, `speaker-${index}`, recordings);
}

/** The first speakers are real, and have another recording each to search for. */
async function fill(
  path: string,
  recogniser: s.OpenRecogniser,
  voices: readonly string[][],
): Promise<[string, Heard][]> {
  const real: s.Speaker[] = [];
  const tests: [string, Heard][] = [];
  for (const [i, paths] of voices.entries()) {
    real.push(await recogniser.enroll(`real-${i}`, paths.slice(0, RECORDINGS)));
    tests.push([`real-${i}`, await hear(recogniser, paths[RECORDINGS], {}, {})]);
  }
  const gallery = await openHeardGallery(path, recogniser.model, { inline: true });
  for (let start = 0; start < NEURAL_SPEAKERS; start += 1000) {
    const indexes = Array.from({ length: Math.min(1000, NEURAL_SPEAKERS - start) }, (_, i) => start + i);
    await gallery.put(indexes.map((i) => real[i] ?? madeUp(recogniser.model, real[i % real.length], i)));
  }
  await gallery.close();
  return tests;
}

async function inService(scratch: string, voices: readonly string[][]): Promise<void> {
  const [large, empty, modelPath, testsPath] = ['large', 'empty', 'model', 'tests'].map((name) =>
    join(scratch, name),
  );
  const recogniser = await s.openRecogniser(sharedData('models', 'campplus.onnx'), { threads: 1 });
  s.saveModel(modelPath, recogniser.model);
  writeFileSync(testsPath, serialize(await fill(large, recogniser, voices.slice(0, REAL_SPEAKERS))));

  const command = ['--import', 'tsx', fileAt('../ours/gallery.ts'), large, modelPath, testsPath];
  const runs = Array.from(
    { length: Math.min(ROUNDS, 3) },
    () => JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' })) as Record<string, number>,
  );
  const of = (name: string): number => median(runs.map((run) => run[name]));
  printRow(
    `${NEURAL_SPEAKERS.toLocaleString('en')} neural speakers: the file`,
    statSync(large).size / 1e6,
    'MB',
  );
  printRow('Opening it in a new process, from the page cache', of('opening'), 'ms', 1000);
  printRow('Until every row is in memory too', of('loading'), 'ms');
  printRow('Peak memory of that process, with no encoder', of('megabytes'), 'MB', 400);
  printRow('A top-5 search with its decision, beyond encoding', of('search'), 'ms', 20);

  const galleries = await Promise.all([empty, large].map((path) => s.openGallery(path, recogniser)));
  const newcomer = (round: number): string[] => voices[REAL_SPEAKERS + (round % 5)].slice(0, 1);
  const [encoding, ...times] = await timeInTurns([
    (round) => hear(recogniser, newcomer(round)[0], {}, ENROLLMENT_FORMS),
    ...galleries.flatMap((gallery) => [
      (round: number) => gallery.enroll('new', newcomer(round)),
      () => gallery.rename('new', 'renamed'),
      () => gallery.remove('renamed'),
    ]),
  ]);
  printGrowth('Enrolling from one recording', [times[0], times[3]], [0, NEURAL_SPEAKERS]);
  printRow('Of either, encoding', encoding, 'ms');
  printRow('Renaming, in the large gallery', times[4], 'ms');
  printRow('Removing', times[5], 'ms');
  for (const opened of [...galleries, recogniser]) await opened.close();
}

async function onCommandLine(scratch: string, voices: readonly string[][]): Promise<void> {
  const recogniser = await s.openRecogniser('starter');
  const real: s.Speaker[] = [];
  for (const paths of voices.slice(1)) real.push(await recogniser.enroll('real', paths.slice(0, RECORDINGS)));
  await recogniser.close();
  const [ten, large] = [10, STARTER_SPEAKERS].map((length) => {
    const path = join(scratch, `starter-${length}`);
    s.saveSpeakers(
      path,
      Array.from({ length }, (_, i) => ({ ...real[i % real.length], name: `speaker-${i}` })),
    );
    return path;
  });
  const commands: Record<string, string[]> = {
    verify: [voices[1][0], '--speaker', 'speaker-0'],
    // Replacing does all that a first enrollment does, and keeps the gallery's size.
    enroll: [voices[0][0], '--speaker', 'new', '--replace'],
  };
  for (const [name, args] of Object.entries(commands)) {
    const times = await timeInTurns(
      [ten, large].map(
        (path) => () =>
          execFileSync(
            process.execPath,
            [fileAt('../../dist/cli/main.js'), name, ...args, '--speakers', path],
            { stdio: 'pipe' },
          ),
      ),
    );
    printGrowth(`\`sonorant ${name}\` with the starter`, times, [10, STARTER_SPEAKERS]);
  }
}

const gallery: BenchCase = async (scratch) => {
  console.log(
    `\n### Galleries, with ${RECORDINGS} recordings of each speaker\n\n| | Median | Required |\n|---|---|---|`,
  );
  const voices = await realVoices();
  await inService(scratch, voices);
  await onCommandLine(scratch, voices);
};

export default gallery;
