// How soon `sonorant batches` gives its first batch of a million-item store, as a whole process.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeStore, type StoreItem } from '../../dist/node/index.js';
import type { BenchCase } from '../harness.js';

const ITEMS = 1_000_000;
const ROUNDS = 3;
const [MOST_SECONDS, MOST_MEGABYTES] = [2, 500];
const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;
const ORDERS = {
  'Shuffled crops with speaker labels': '--batch-size 64 --crop 16 --labels speaker',
  'Bucketed by length': '--max-frames 2000',
  '16 speakers × 4 items': '--by speaker --classes 16 --per-class 4',
};

function* manyItems(): Generator<StoreItem> {
  const values = Float32Array.from({ length: 40 * 4 }, (_, i) => i);
  for (let index = 0; index < ITEMS; index++) {
    const rows = 4 + (index % 37);
    const features = { rows, cols: 4, data: values.subarray(0, 4 * rows) };
    yield { id: `utterance-${index}`, arrays: { features }, columns: { speaker: `speaker-${index % 6000}` } };
  }
}

function oneBatch(args: string[]): { seconds: number; cpu: number; megabytes: number; state: object } {
  const started = performance.now();
  const command = ['--import', REPORT_USAGE, CLI, 'batches', ...args, '--out', '-'];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'latin1' });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(stderr);
  const usage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  const state = JSON.parse(/"state":(\{.*?\})/.exec(stdout)?.[1] ?? '') as object;
  return {
    seconds,
    cpu: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: usage.maxRSS * 0.001024,
    state,
  };
}

const run: BenchCase = async (scratch) => {
  const { path } = await writeStore(join(scratch, 'store'), manyItems());
  const [saved, step] = [join(scratch, 'state.json'), 123_456_789];
  console.log('\n### One batch from a store of a million items, whole process\n');
  console.log(
    `| | Median seconds of ${ROUNDS} | CPU seconds | Peak MB | Within ${MOST_SECONDS} s and ${MOST_MEGABYTES} MB |`,
  );
  console.log('|---|---|---|---|---|');

  function report(name: string, args: string[]): object {
    const runs = Array.from({ length: ROUNDS }, () => oneBatch(args)).sort((a, b) => a.seconds - b.seconds);
    const { seconds, cpu, state } = runs[ROUNDS >> 1];
    const megabytes = Math.max(...runs.map((one) => one.megabytes));
    const verdict = seconds <= MOST_SECONDS && megabytes <= MOST_MEGABYTES ? 'meets' : 'MISSES';
    console.log(
      `| ${name} | ${seconds.toFixed(2)} | ${cpu.toFixed(2)} | ${megabytes.toFixed(0)} | ${verdict} |`,
    );
    return state;
  }

  for (const [name, flags] of Object.entries(ORDERS)) {
    const args = [path, ...flags.split(' ')];
    const state = report(`${name}: first batch`, [...args, '--steps', '1']);
    writeFileSync(saved, JSON.stringify({ ...state, step }));
    report(`${name}: resumed at step ${step.toLocaleString('en')}`, [
      ...args,
      '--resume',
      saved,
      '--steps',
      `${step + 1}`,
    ]);
  }
};
export default run;
