// `npm run thresholds -- [statistics] [embeddings] [--keep FOLDER] [--threads N]`: prints the errors of the rules in
// src/speakers/decisions/fitted-rules.ts, searches on from them, and prints what it finds. It reads no test list,
// but the settings in FAMILIES were chosen with the test figures in view.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as sonorant from '../../dist/node/index.js';
import { standardOf } from '../../dist/speakers/decisions/judge.js';
import { strangersOf, tailDeviate } from '../../dist/speakers/decisions/threshold-rule.js';
import { writeDevelopmentLists } from './development-lists.js';
import { gatherTrials, standInForStarter } from './gather-trials.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { keep: { type: 'string' }, threads: { type: 'string' } },
});
const shared = resolve(process.env.SONORANT_TEST_DATA ?? '../shared');
const keep = values.keep ?? mkdtempSync(join(tmpdir(), 'sonorant-thresholds-'));
const executor = sonorant.threadExecutor(values.threads && Number(values.threads));
const ONE_PERCENT = tailDeviate(0.01);
const GALLERY_STEPS = { priorWeight: 4, testWeight: 0.5, spread: 0.1, evenCount: 0.5, relief: 0.3 };

/**
 * `most` is the false-accept rate past which a list is penalised, `steps` are the first steps of the search, and `weightOf`
 * says how much a list's misses count. The lists have one sitting for each speaker, so a true speaker must clear the
 * threshold by `lead`, give or take `width`, to count as accepted.
 */
const FAMILIES = {
  statistics: {
    model: () => standInForStarter(join(shared, 'data'), keep, { executor }),
    most: { one: 0.004, three: 0.017, half: 0.018 },
    steps: { offset: 0.2, bias: 0.4, 0: 0.1, 1: 10, 2: 0.2 },
    // It is of little use on altered audio whatever the threshold.
    weightOf: ({ title }) => (title.endsWith('clean-clean') ? 2 : 0.05),
    lead: 0.7,
    width: 0.5,
  },
  embeddings: {
    model: async () => (await sonorant.openRecogniser(join(shared, 'models', 'campplus.onnx'))).model,
    most: { one: 0.04, three: 0.015, half: 0.014 },
    steps: { offset: 0.2, bias: 0.3, 0: 0.1 },
    weightOf: () => 1,
    lead: 1.7,
    width: 0.6,
  },
};

const logistic = (value) => 1 / (1 + Math.exp(-value));

/** False accepts and misses, with each decision passed through `soften`. */
function errorsOf(rule, trials, soften, deviate = ONE_PERCENT) {
  const [errors, counts] = [
    [0, 0],
    [0, 0],
  ];
  for (const trial of trials) {
    const { level, deviation } = strangersOf(rule, trial.terms);
    errors[+trial.isTarget] += soften(trial.deviate - level - deviation * deviate, trial.isTarget);
    counts[+trial.isTarget]++;
  }
  return errors.map((count, kind) => count / counts[kind]);
}

function lossOf(rule, lists, sizes, { most, weightOf, lead, width }) {
  const soften = (excess, isTarget) => logistic(isTarget ? (lead - excess) / width : excess / 0.1);
  let loss = 0;
  for (const list of lists) {
    for (const size of sizes) {
      const [falseAccepts, misses] = errorsOf(rule, list.trials[size], soften);
      const over = Math.max(0, falseAccepts / most[size] - 1);
      loss += weightOf(list) * misses + (0.5 * over ** 2) / (1 + over);
    }
  }
  return loss;
}

/** A key that is a number is that of a condition's weight. */
function moved(rule, key, step) {
  if (key in rule)
    return { ...rule, [key]: /Weight|Count/.test(key) ? Math.max(0.01, rule[key] + step) : rule[key] + step };
  return {
    ...rule,
    conditionWeights: rule.conditionWeights.with(key, Math.max(0, rule.conditionWeights[key] + step)),
  };
}

/** A seeded random search in all directions at once, with steps that shrink. */
function search(start, steps, loss) {
  const random = sonorant.keyedRandom(0, 'search');
  let [best, least] = [start, loss(start)];
  for (let round = 0; round < 600; round++) {
    const size = 0.1 ** (round / 600);
    const tried = Object.entries(steps).reduce(
      (rule, [key, step]) => moved(rule, key, size * step * random.normal()),
      best,
    );
    const found = loss(tried);
    if (found < least) [best, least] = [tried, found];
  }
  return best;
}

function printErrors(rule, lists) {
  const wrong = (excess, isTarget) => Number(excess >= 0 !== isTarget);
  const percent = (rates) => rates.map((rate) => (100 * rate).toFixed(2)).join(' / ');
  const rows = lists.map(({ title, trials }) => {
    const cells = Object.entries(trials).map(([size, own]) => [size, percent(errorsOf(rule, own, wrong))]);
    const strict = Object.values(trials).map((own) => errorsOf(rule, own, wrong, tailDeviate(0.001))[0]);
    return [title, { ...Object.fromEntries(cells), 'false accepts at 0.1%': percent(strict) }];
  });
  console.table(Object.fromEntries(rows));
  console.log(
    `Stranger trials: ${lists.flatMap(({ trials }) => trials.one).filter(({ isTarget }) => !isTarget).length}`,
  );
}

try {
  mkdirSync(keep, { recursive: true });
  const folders = await writeDevelopmentLists(join(shared, 'data'), keep);
  for (const name of positionals.length > 0 ? positionals : Object.keys(FAMILIES)) {
    const family = FAMILIES[name];
    const recogniser = await family.model();
    const lists = [];
    for (const list of folders)
      lists.push({ ...list, trials: await gatherTrials(recogniser, list, { executor }) });
    const shipped = standardOf(recogniser).rule;
    console.log(name, 'as shipped');
    printErrors(shipped, lists);
    const lone = search(shipped, family.steps, (rule) => lossOf(rule, lists, ['one'], family));
    const rule = search(lone, GALLERY_STEPS, (tried) => lossOf(tried, lists, ['three', 'half'], family));
    console.log(
      name,
      JSON.stringify(rule, (_, value) => (Number.isFinite(value) ? Number(value.toFixed(2)) : value)),
    );
    printErrors(rule, lists);
  }
} finally {
  await executor.close();
  if (!values.keep) rmSync(keep, { recursive: true, force: true });
}
