import type { Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { counted, formatCount } from '../../../core/text/text.js';
import { writeCsv } from '../../../corpus/csv/csv-writer.js';
import { evaluateTrials, type EvaluateOptions, type Evaluation } from '../../../evaluation/rates/evaluate.js';
import { labelScores } from '../../../evaluation/trials/label-scores.js';
import { formatPercent } from '../../../core/text/percent.js';
import { readScores } from '../../../evaluation/trials/read-trials.js';
import { addTurnsEvalFlags, printTurnsEvaluation, type TurnsEvalFlags } from '../../voices/evaluate-turns.js';
import { refuseFlags } from '../../flags/store-model-flags.js';
import { addExamples, jsonFlag, realNumber, seedFlag } from '../../flags/flags.js';
import { addKeyFlags, readKey, type KeyFlags } from '../../flags/key-flags.js';
import { alignColumns, printResult } from '../../print.js';
import { progressDisplay } from '../../progress.js';

interface EvalFlags extends KeyFlags, EvaluateOptions, TurnsEvalFlags {
  readonly det?: string;
}

function describe(evaluation: Evaluation): string[] {
  const { eer, eerInterval, dcf, cllr, identification, atThreshold } = evaluation;
  const interval = eerInterval
    ? `95% interval ${formatPercent(eerInterval.low)} to ${formatPercent(eerInterval.high)}, over ${counted(eerInterval.speakers, 'speaker')}`
    : 'an interval needs two or more named speakers';
  const costs = `target prior ${dcf.targetPrior}, miss cost ${dcf.missCost}, false-accept cost ${dcf.falseAcceptCost}`;
  const rows = [
    [
      'Trials',
      `${formatCount(evaluation.targetTrials)} target, ${formatCount(evaluation.impostorTrials)} impostor`,
    ],
    ['EER', `${(100 * eer).toFixed(2)}% (${interval})`],
    ['EER threshold', String(Number(evaluation.eerThreshold.toPrecision(6)))],
    ['DCF', `${dcf.minimum.toFixed(4)} minimum, ${dcf.actual.toFixed(4)} actual (${costs})`],
    ['Cllr', `${cllr.minimum.toFixed(4)} minimum, ${cllr.actual.toFixed(4)} actual (bits)`],
    identification && [
      'Identified',
      `${formatPercent(identification.accuracy)} of ${counted(identification.utterances, 'utterance')}`,
    ],
    atThreshold && [
      `At ${atThreshold.threshold}`,
      `${formatPercent(atThreshold.missRate)} misses, ${formatPercent(atThreshold.falseAcceptRate)} false accepts`,
    ],
  ];
  const lines = alignColumns(rows.filter((row) => row !== undefined));
  if (eer > 0.6)
    return [...lines, '', 'This is worse than guessing. If the scores are distances, negate them.'];
  if (cllr.actual - cllr.minimum <= 0.1) return lines;
  return [
    ...lines,
    '',
    'The actual costs take the scores as log-likelihood ratios. These are not well calibrated.',
  ];
}

export function define(command: Command): void {
  command
    .argument(
      '<scores>',
      'lines of "speaker utterance score", with a label if no key is given; or with --reference, turns',
    )
    .option('--target-prior <p>', 'share of target trials that the DCF assumes (default: 0.01)', realNumber)
    .option('--miss-cost <cost>', 'cost of rejecting a true speaker (default: 1)', realNumber)
    .option('--false-accept-cost <cost>', 'cost of accepting an impostor (default: 1)', realNumber)
    .option('--threshold <score>', 'also give the error rates at this threshold', realNumber)
    .option('--det <file>', 'write the points of the DET curve as CSV')
    .addOption(seedFlag())
    .addOption(jsonFlag());
  addTurnsEvalFlags(addKeyFlags(command)).action(async (path: string, flags: EvalFlags) => {
    if (flags.reference !== undefined) return printTurnsEvaluation(path, flags.reference, flags);
    if (/\.(rttm|textgrid|vtt)(\.gz)?$/i.test(path)) {
      const remedy = 'Name the true turns with --reference.';
      throw new SonorantError('bad-option', { where: path, problem: 'These are turns, not scores.', remedy });
    }
    refuseFlags(flags, ['collar', 'skipOverlap', 'uem'], path, 'is for turns, with `reference`');
    const { onEvent } = progressDisplay();
    const key = await readKey(flags, { onEvent });
    const scores = readScores(path, { encoding: flags.encoding, onEvent });
    const trials = labelScores(scores, key, { skipMissing: flags.skipMissing, onEvent });
    const evaluation = evaluateTrials(trials, flags);
    if (flags.det !== undefined) {
      const rows = evaluation.det.map((point) => [point.threshold, point.missRate, point.falseAcceptRate]);
      writeCsv(flags.det, ['threshold', 'miss_rate', 'false_accept_rate'], rows);
    }
    const counts = { missing: trials.missing, unkeyed: trials.unkeyed, duplicates: scores.duplicates };
    printResult(flags, { ...counts, ...evaluation }, () => describe(evaluation));
  });
  addExamples(command, {
    'sonorant eval results/scores.txt --test test.csv': 'Take the true speakers from a manifest',
    'sonorant eval scores.txt --trials veri_test.txt --target-prior 0.05':
      'Use a VoxCeleb or Kaldi trial list',
    'sonorant eval labelled-scores.csv --det det.csv --json':
      'Use the labels in the file, and keep the DET points',
    'sonorant eval found.rttm --reference true.rttm --collar 0.25': 'Score who spoke when',
  });
}
