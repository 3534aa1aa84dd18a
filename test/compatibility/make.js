// `node test/compatibility/make.js FOLDER` records the built checkout of a release, to
// test/fixtures/compatibility/VERSION: what it exports, its commands, the answers of program.mts, and unfinished work.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import { typeErrors, userProgram } from '../support/user-code.js';
import { pipelines, remainingBatches, trainings } from './resumable.js';
import { commandsOf, describeExports, ENTRY_MODULES, usageOf } from './surface.js';

const release = resolve(process.argv[2]);
const { version } = JSON.parse(fs.readFileSync(join(release, 'package.json'), 'utf8'));
const folder = fileURLToPath(new URL(`../fixtures/compatibility/${version}`, import.meta.url));
if (fs.existsSync(folder)) throw new Error(`${folder} exists. A release's files are never made again.`);
fs.mkdirSync(folder, { recursive: true });
const load = (path) => import(pathToFileURL(join(release, 'dist', path)).href);
const sonorant = await load('node/index.js');

/** A line for each key. */
function save(name, record) {
  const lines = Object.entries(record).map(
    ([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  fs.writeFileSync(join(folder, name), `{\n${lines.join(',\n')}\n}\n`);
}

async function recordSurface(source) {
  const program = userProgram({ ...ENTRY_MODULES, 'program.mts': source }, release);
  if (typeErrors(program).length > 0) throw new Error(typeErrors(program).join('\n'));
  const [portable, node] = Object.keys(ENTRY_MODULES).map((module) => describeExports(program, module));
  save('exports.json', portable);
  save('node-exports.json', Object.fromEntries(Object.entries(node).filter(([name]) => !(name in portable))));
  const commands = Object.entries(await commandsOf((await load('cli/program.js')).buildProgram));
  save(
    'commands.json',
    Object.fromEntries(commands.map(([words, command]) => [words, usageOf(command).join(' ')])),
  );
}

function recordAnswers(source) {
  const cwd = fs.mkdtempSync(join(tmpdir(), 'sonorant-release-'));
  fs.mkdirSync(join(cwd, 'node_modules'));
  fs.symlinkSync(release, join(cwd, 'node_modules', 'sonorant'));
  fs.writeFileSync(join(cwd, 'program.mjs'), transformSync(source, { loader: 'ts' }).code);
  save(
    'answers.json',
    JSON.parse(execFileSync(process.execPath, ['program.mjs'], { cwd, encoding: 'utf8' })),
  );
  fs.rmSync(cwd, { recursive: true });
}

/** Cancels each training during its third iteration, after a pause that makes a checkpoint due. */
async function recordCheckpoints() {
  const objectives = {};
  for (const [name, train] of Object.entries(trainings(sonorant))) {
    objectives[name] = (await train()).history.map(({ objective }) => objective);
    const controller = new AbortController();
    let iterations = 0;
    function onEvent({ type }) {
      if (type === 'iteration') iterations++;
      if (type !== 'progress' || iterations < 2) return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
      controller.abort();
    }
    await train({ checkpoints: join(folder, 'checkpoints'), signal: controller.signal, onEvent }).catch(
      (error) => {
        if (error.code !== 'cancelled') throw error;
      },
    );
  }
  save('objectives.json', objectives);
}

async function recordBatchStates() {
  const saved = {};
  for (const [name, batches] of Object.entries(await pipelines(sonorant))) {
    const iterator = sonorant.iterateBatches(batches, { steps: 5, executor: sonorant.inlineExecutor });
    for await (const { epoch, index } of iterator) if (epoch * batches.length + index === 1) break;
    saved[name] = { state: iterator.state(), rest: await remainingBatches(iterator) };
  }
  save('batch-states.json', saved);
}

const source = fs.readFileSync(new URL('program.mts', import.meta.url), 'utf8');
await recordSurface(source);
recordAnswers(source);
await recordCheckpoints();
await recordBatchStates();
