// Error rates of the models that `run` trains, on clean test lists and on those from the test data's tools/mismatch.py.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ratesOfDecisions } from '../../dist/experiment/report-facts.js';
import * as sonorant from '../../dist/node/index.js';
import { peerEnvironment } from '../../scripts/peers-folder.js';
import { sharedData } from '../harness.js';

const python = (tool: string, ...args: string[]): string =>
  execFileSync('python', [sharedData('tools', tool), ...args], { env: peerEnvironment() }).toString();

async function trained(
  model: string,
  name: string,
  seed: number,
  scratch: string,
): Promise<sonorant.Recogniser> {
  if (model === 'starter') return sonorant.loadStarterRecogniser();
  const corpus = await sonorant.readCorpus(sharedData('data', name, 'train.csv'));
  const options = {
    model: model as sonorant.TrainRecogniserOptions['model'],
    seed,
    cache: join(scratch, name),
  };
  return (await sonorant.trainRecogniser(corpus, options)).recogniser;
}

/** EER %, clean and mismatched, by tools/eer.py; then on the clean list Cllr, its minimum, and the errors % at 1%. */
async function figuresOf(recogniser: sonorant.Recogniser, name: string, scratch: string): Promise<number[]> {
  const clean = sharedData('data', name, 'test.csv');
  const folder = join(scratch, `${name}-mismatched`);
  if (!existsSync(join(folder, 'test.csv'))) python('mismatch.py', clean, folder);
  const enroll = await sonorant.readCorpus(sharedData('data', name, 'enroll.csv'));
  const results = [];
  for (const [i, list] of [clean, join(folder, 'test.csv')].entries()) {
    const options = { enroll, test: await sonorant.readCorpus(list), cache: join(scratch, `${name}-${i}`) };
    const { trials } = await sonorant.scoreCorpus(recogniser, { ...options, decide: true });
    sonorant.writeScores(join(scratch, 'scores.txt'), { ...trials, decisions: undefined });
    const eer = Number(python('eer.py', join(scratch, 'scores.txt'), list));
    const scored = trials as sonorant.ScoredTrials;
    results.push({
      ...sonorant.evaluateTrials(scored),
      eer,
      ...ratesOfDecisions(scored, trials.decisions ?? [], trials.scores),
    });
  }
  const [{ eer, cllr, falseAcceptRate, missRate }, mismatched] = results;
  return [eer, mismatched.eer, cllr.actual, cllr.minimum, 100 * falseAcceptRate, 100 * missRate];
}

export async function printTrained(models: readonly string[], seeds: number, scratch: string): Promise<void> {
  console.log(
    '| Model | Corpus | Seed | Clean EER % | Mismatched EER % | Cllr | Minimum Cllr | False accepts % | Not accepted % |',
  );
  console.log('|---|---|---|---|---|---|---|---|---|');
  for (const model of models) {
    for (const name of ['an4', 'speechocean']) {
      const print = (seed: string | number, figures: number[]): void =>
        console.log(`| ${[model, name, seed, ...figures.map((figure) => figure.toFixed(2))].join(' | ')} |`);
      const runs: number[][] = [];
      for (let seed = 0; seed < (model === 'starter' ? 1 : seeds); seed++) {
        runs.push(await figuresOf(await trained(model, name, seed, scratch), name, scratch));
        print(seed, runs[seed]);
      }
      if (runs.length > 1)
        print(
          'mean',
          runs[0].map((_, i) => runs.reduce((total, run) => total + run[i], 0) / runs.length),
        );
    }
  }
}
