// `npm run accuracy -- [MODEL...] [--seeds N] [--mismatched FOLDER]`: error rates on the public corpora, as Markdown.
// The mismatched test lists are made by the test data's tools/mismatch.py, and kept in FOLDER if one is given.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as sonorant from '../dist/node/index.js';
import { sharedData } from './harness.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seeds: { type: 'string', default: '1' }, mismatched: { type: 'string' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'sonorant-accuracy-'));
const python = (tool: string, ...args: string[]): string =>
  execFileSync('python3', [sharedData('tools', tool), ...args]).toString();

async function trained(model: string, name: string, seed: number): Promise<sonorant.Recogniser> {
  if (model === 'starter') return sonorant.loadStarterRecogniser();
  const corpus = await sonorant.readCorpus(sharedData('data', name, 'train.csv'));
  const options = {
    model: model as sonorant.TrainRecogniserOptions['model'],
    seed,
    cache: join(scratch, name),
  };
  return (await sonorant.trainRecogniser(corpus, options)).recogniser;
}

/** EER %, clean and mismatched, by tools/eer.py; then on the clean list Cllr, its minimum, and false accepts % at 1%. */
async function figuresOf(recogniser: sonorant.Recogniser, name: string): Promise<number[]> {
  const clean = sharedData('data', name, 'test.csv');
  const folder = join(values.mismatched ?? scratch, `${name}-mismatched`);
  if (!existsSync(join(folder, 'test.csv'))) python('mismatch.py', clean, folder);
  const enroll = await sonorant.readCorpus(sharedData('data', name, 'enroll.csv'));
  const { threshold } = sonorant.falseAcceptThreshold(recogniser.impostors, 0.01);
  const results = [];
  for (const [i, list] of [clean, join(folder, 'test.csv')].entries()) {
    const options = { enroll, test: await sonorant.readCorpus(list), cache: join(scratch, `${name}-${i}`) };
    const { trials } = await sonorant.scoreCorpus(recogniser, options);
    sonorant.writeScores(join(scratch, 'scores.txt'), trials);
    const eer = Number(python('eer.py', join(scratch, 'scores.txt'), list));
    results.push({ ...sonorant.evaluateTrials(trials as sonorant.ScoredTrials, { threshold }), eer });
  }
  const [{ eer, cllr, atThreshold }, mismatched] = results;
  return [eer, mismatched.eer, cllr.actual, cllr.minimum, 100 * (atThreshold?.falseAcceptRate ?? NaN)];
}

try {
  console.log(
    '| Model | Corpus | Seed | Clean EER % | Mismatched EER % | Cllr | Minimum Cllr | False accepts % |',
  );
  console.log('|---|---|---|---|---|---|---|---|');
  for (const model of positionals.length > 0 ? positionals : ['fusion']) {
    for (const name of ['an4', 'speechocean']) {
      const print = (seed: string | number, figures: number[]): void =>
        console.log(`| ${[model, name, seed, ...figures.map((figure) => figure.toFixed(2))].join(' | ')} |`);
      const runs: number[][] = [];
      for (let seed = 0; seed < (model === 'starter' ? 1 : Number(values.seeds)); seed++) {
        runs.push(await figuresOf(await trained(model, name, seed), name));
        print(seed, runs[seed]);
      }
      if (runs.length > 1)
        print(
          'mean',
          runs[0].map((_, i) => runs.reduce((total, run) => total + run[i], 0) / runs.length),
        );
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
