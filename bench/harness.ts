// How every benchmark is measured: each contender in a process of its own, taking turns.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { peerEnvironment, peersFolder } from '../scripts/peers-folder.js';

/**
 * A script that sets up, then calls `serve` (bench/serve.ts or bench/peers/serve.py) with the work to time.
 * The first run is a warm-up, and its digest must agree with the first contender's.
 */
export interface Contender {
  readonly name: string;
  /** Relative to bench/: a .ts file of ours, or a .py file for a peer. */
  readonly script: string;
  readonly args?: readonly (string | number)[];
  readonly env?: Readonly<Record<string, string>>;
  /** For a peer: how many times its speed we require of the first contender. */
  readonly required?: number;
  /** Overrides the comparison's tolerance, for a shortcut or a peer that defines its output differently. */
  readonly tolerance?: number;
  /** Runs two such processes at once and adds their speeds: the most that a second core gives on this machine. */
  readonly twice?: boolean;
  /** For whole programs that take long and need no warm-up: the first run is the only one. */
  readonly once?: boolean;
  /** The peak memory that we allow it. */
  readonly mostMegabytes?: number;
}

export interface Comparison {
  readonly title: string;
  /** How much one run does, in `unit`s. Speeds are shown as units a second. */
  readonly amount: number;
  readonly unit: string;
  /** Threads that BLAS and OpenMP may use. 1 by default. */
  readonly threads?: number;
  /** Largest difference between digests, relative to the largest value. Or they are error rates, and ours is lowest. */
  readonly tolerance: number | 'no more errors';
  readonly rounds?: number;
  /** Ours first. */
  readonly contenders: readonly Contender[];
}

/** What each file in bench/cases/ exports. It may prepare files in `scratch`, and print more of its own. */
export type BenchCase = (scratch: string) => Promise<void>;

export function sharedData(...parts: string[]): string {
  return resolve(process.env.SONORANT_TEST_DATA ?? '../shared', ...parts);
}

/** Our contender on the default kernels, then on AVX2 and WebAssembly. */
export function onEachVariant(ours: Omit<Contender, 'name'>): Contender[] {
  return [
    { ...ours, name: 'Sonorant' },
    { ...ours, name: 'Sonorant, AVX2', env: { ...ours.env, SONORANT_KERNELS: 'avx2' } },
    { ...ours, name: 'Sonorant, WebAssembly', env: { ...ours.env, SONORANT_KERNELS: 'wasm' } },
  ];
}

interface Run {
  readonly seconds: number;
  readonly digest: readonly number[];
  /** Peak bytes, where the work runs in other processes than the contender's. */
  readonly memory?: number;
}

interface Entrant {
  readonly contender: Contender;
  readonly runs: Run[];
  /** Undefined once the process has failed. */
  run(): Promise<Run | undefined>;
  failure(): string;
  peakBytes(): number;
  stop(): void;
}

function start(contender: Contender, threads: number): Entrant {
  const script = fileURLToPath(new URL(contender.script, import.meta.url));
  const args = [script, ...(contender.args ?? []).map(String)];
  const limit = String(threads);
  const env = peerEnvironment({ OMP_NUM_THREADS: limit, OPENBLAS_NUM_THREADS: limit, ...contender.env });
  const child = script.endsWith('.py')
    ? spawn(join(peersFolder, 'bin', 'python'), ['-B', ...args], { env })
    : spawn(process.execPath, ['--import', 'tsx', ...args], { env });
  let complaints = '';
  child.on('error', () => (complaints = 'not installed: run `npm run peers`'));
  child.stderr.on('data', (chunk: Buffer) => (complaints += chunk.toString()));
  child.stdin.on('error', () => {});
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    contender,
    runs: [],
    async run() {
      child.stdin.write('run\n');
      const reply = await replies.next();
      return reply.done ? undefined : (JSON.parse(reply.value) as Run);
    },
    failure: () =>
      complaints.split('\n').findLast((line) => /error|not installed/i.test(line)) ?? basename(script),
    peakBytes() {
      const status = `/proc/${child.pid}/status`;
      return existsSync(status)
        ? 1024 * Number(/VmHWM:\s+(\d+)/.exec(readFileSync(status, 'utf8'))?.[1])
        : NaN;
    },
    stop: () => child.stdin.end(),
  };
}

function startTwice(contender: Contender, threads: number): Entrant {
  const both = [start(contender, threads), start(contender, threads)];
  return {
    ...both[0],
    async run() {
      const [first, second] = await Promise.all(both.map((entrant) => entrant.run()));
      return first && second && { ...first, seconds: 1 / (1 / first.seconds + 1 / second.seconds) };
    },
    stop: () => both.forEach((entrant) => entrant.stop()),
  };
}

function relativeDifference(actual: readonly number[], expected: readonly number[]): number {
  if (actual.length !== expected.length || actual.length === 0) return NaN;
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return actual.reduce((most, value, i) => Math.max(most, Math.abs(value - expected[i])), 0) / largest;
}

const sortedSeconds = ({ runs }: Entrant): number[] => runs.map((run) => run.seconds).sort((a, b) => a - b);
const median = (sorted: readonly number[]): number => sorted[sorted.length >> 1];
const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function describe(entrant: Entrant, ours: Entrant, amount: number, difference: number): string {
  const seconds = sortedSeconds(entrant);
  const spread = `${figure(amount / seconds[seconds.length - 1])} to ${figure(amount / seconds[0])}`;
  const ratio = median(seconds) / median(sortedSeconds(ours));
  const { name, required, mostMegabytes } = entrant.contender;
  const verdict = required === undefined ? '' : ` (${ratio >= required ? 'meets' : 'MISSES'} ${required} ×)`;
  const peak = Math.max(...entrant.runs.map(({ memory }) => memory ?? entrant.peakBytes())) / 1e6;
  const limit =
    mostMegabytes === undefined ? '' : ` (${peak <= mostMegabytes ? 'meets' : 'MISSES'} ${mostMegabytes})`;
  const megabytes = figure(peak) + limit;
  const versus = entrant === ours ? ['', ''] : [`${figure(ratio)} ×${verdict}`, difference.toExponential(0)];
  return `| ${[name, figure(amount / median(seconds)), spread, megabytes, ...versus].join(' | ')} |`;
}

/** Checks that the contenders agree, times them in turns, and prints a Markdown table. */
export async function compare(comparison: Comparison): Promise<void> {
  const { title, amount, unit, threads = 1 } = comparison;
  const rounds = Number(process.env.SONORANT_BENCH_ROUNDS ?? comparison.rounds ?? 7);
  const entrants: Entrant[] = [];
  const differences = new Map<Entrant, number>();
  const absent: string[] = [];
  let expected: readonly number[] | undefined;
  try {
    for (const contender of comparison.contenders) {
      const entrant = (contender.twice ? startTwice : start)(contender, threads);
      const warmUp = await entrant.run();
      if (!warmUp) {
        if (!expected) throw new Error(`${title}: ${entrant.failure()}`);
        absent.push(`| ${contender.name} | missing: ${entrant.failure()} | | | | |`);
        continue;
      }
      entrants.push(entrant);
      if (contender.once) entrant.runs.push(warmUp);
      const difference = relativeDifference(warmUp.digest, (expected ??= warmUp.digest));
      const tolerance = contender.tolerance ?? comparison.tolerance;
      if (tolerance === 'no more errors') {
        if (!expected.every((ours, at) => ours <= warmUp.digest[at]))
          throw new Error(`${title}: ${contender.name} makes fewer errors than we do.`);
      } else if (!(difference <= tolerance)) {
        throw new Error(`${title}: the output of ${contender.name} differs from ours by ${difference}.`);
      }
      differences.set(entrant, difference);
    }
    for (let round = 0; round < rounds; round++) {
      for (const entrant of entrants.filter(({ contender }) => !contender.once)) {
        const run = await entrant.run();
        if (!run) throw new Error(`${title}: ${entrant.failure()}`);
        entrant.runs.push(run);
      }
    }
    console.log(`\n### ${title}\n`);
    console.log(
      `| | Median, ${unit}/s | Range of ${rounds} | Peak MB | Sonorant's speed to it | Output differs by |`,
    );
    console.log('|---|---|---|---|---|---|');
    for (const entrant of entrants)
      console.log(describe(entrant, entrants[0], amount, differences.get(entrant) ?? NaN));
    for (const line of absent) console.log(line);
  } finally {
    for (const entrant of entrants) entrant.stop();
  }
}
