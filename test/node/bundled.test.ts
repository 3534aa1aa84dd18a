import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { kernelVariant } from '../../src/node/index.js';
import { CHECKOUT } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';

const PROGRAM = `
import { kernelVariant, loadStarterRecogniser, trainKMeans, threadExecutor } from 'sonorant/node';
const data = Float32Array.from({ length: 20000 }, (_, i) => i % 2);
trainKMeans({ rows: 20000, cols: 1, data }, { components: 2, executor: threadExecutor(2) }).then(({ model }) => {
  console.log(kernelVariant(), model.centres.data.sort().join());
  console.log(loadStarterRecogniser().kind);
});`;

const RECOGNISING = `
import { readFileSync } from 'node:fs';
import { openRecogniser } from 'sonorant/speakers';
import { synthesiseSpeech } from 'sonorant/audio';
process.on('worker', () => console.log('worker'));
openRecogniser(readFileSync(${JSON.stringify(join(CHECKOUT, 'models', 'starter.safetensors'))}))
  .then((recogniser) => recogniser.enroll('ann', [synthesiseSpeech({ speaker: 0, words: ['one', 'two'] }).audio]))
  .then(({ name }) => console.log(name));`;

async function runBundle(format, isInstalled, contents = PROGRAM) {
  const folder = scratchFolder();
  if (isInstalled) {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(CHECKOUT, join(folder, 'node_modules', 'sonorant'));
  }
  const outfile = join(folder, format === 'cjs' ? 'app.cjs' : 'app.mjs');
  const stdin = { contents, resolveDir: CHECKOUT };
  const external = ['@resvg/resvg-js', 'h5wasm', 'bullmq', 'ioredis'];
  await build({ stdin, outfile, format, external, bundle: true, platform: 'node', logLevel: 'error' });
  return spawnSync(process.execPath, [outfile], { encoding: 'utf8', env: { ...process.env, NODE_PATH: '' } });
}

it('says what a bundle that stands alone has lost, and still computes', async () => {
  const { stdout, stderr } = await runBundle('cjs', false);
  expect(stdout).toBe('wasm 0,1\n');
  expect(stderr).toMatch(/cannot start threads.*--external:sonorant/);
  expect(stderr.includes('no native kernels')).toBe(process.env.SONORANT_KERNELS !== 'wasm');
  expect(stderr).toMatch(/no starter model/);
});

it('takes the kernels and the starter model from a package installed beside the bundle', async () => {
  const { stdout, stderr } = await runBundle('esm', true);
  expect(stdout).toBe(`${kernelVariant()} 0,1\nrecogniser\n`);
  expect(stderr).toMatch(/cannot start threads/);
});

it("runs a recogniser in the installed package's worker, or else says that it cannot", async () => {
  expect(await runBundle('esm', true, RECOGNISING)).toMatchObject({ stdout: 'worker\nann\n', stderr: '' });
  const { stdout, stderr } = await runBundle('cjs', false, RECOGNISING);
  expect(stdout).toMatch(/ann\n$/);
  expect(stderr).toMatch(/could not start[^]*calling thread instead.*--external:sonorant/);
});
