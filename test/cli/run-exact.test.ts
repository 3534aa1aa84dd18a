import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { inlineExecutor, readCorpus, runExperiment, writeSyntheticCorpus } from '../../dist/node/index.js';
import { sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();

it('run --exact prunes nothing, trains in float64, and takes no default model from the cache', async () => {
  const manifest = writeSyntheticCorpus(cwd, { speakers: 12, utterances: 6, wordsPerUtterance: 2 });
  // The smallest sizes that are pruned and rounded by default.
  const choices = { model: 'ivector', components: 32, rank: 32, augment: false } as const;
  async function train(out: string, exact: boolean) {
    const prunes = new Set<number>();
    function run(task, job, signal) {
      if (task.name === 'statisticsShard') prunes.add(job.input.ubm.mixture.prune);
      return inlineExecutor.run(task, job, signal);
    }
    const { recogniser, metrics } = await runExperiment(await readCorpus(manifest), {
      ...choices,
      exact,
      out: join(cwd, out),
      executor: { ...inlineExecutor, run },
    });
    const [{ ubm, systems }] = recogniser.streams;
    const isRounded = systems[0].scorer.model.loadings.data.every((value) => value === Math.fround(value));
    return { ubm, metrics, isRounded, isPruned: [...prunes].map((prune) => prune >= 1e-6) };
  }
  const [usual, exact] = [await train('usual', false), await train('exact', true)];
  expect(usual).toMatchObject({ isRounded: true, isPruned: [true] });
  expect(exact).toMatchObject({ isRounded: false, isPruned: [false] });
  const saysExact = (out) => />exact</.test(readFileSync(join(out, 'report.html'), 'utf8'));
  expect(['usual', 'exact'].map((out) => saysExact(join(cwd, out)))).toEqual([false, true]);
  expect(exact.ubm.weights).not.toEqual(usual.ubm.weights);

  const flags = '--model ivector --components 32 --rank 32 --no-augment --exact --threads 1 --out usual';
  const { cllr } = sonorantJson(['run', manifest, ...flags.split(' ')], { cwd });
  expect(cllr).toEqual(exact.metrics.cllr);
  expect(cllr).not.toEqual(usual.metrics.cllr);
});
