import { Option, type Command } from 'commander';
import { counted } from '../../../core/text/text.js';
import { writeCsv } from '../../../corpus/csv/csv-writer.js';
import { ABX_AVERAGINGS, type AbxContrast } from '../../../evaluation/abx/abx-score.js';
import { formatPercent } from '../../../core/text/percent.js';
import { abxError, type AbxOptions } from '../../../evaluation/abx/abx.js';
import { sameDifferentPrecision } from '../../../evaluation/abx/same-different.js';
import { addExamples, jsonFlag, nameList, seedFlag, wholeNumber } from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addTokenFlags, tokensOf, type TokenFlags } from '../../flags/token-flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface AbxFlags
  extends
    TokenFlags,
    WorkFlags,
    JsonFlag,
    Pick<AbxOptions, 'on' | 'across' | 'within' | 'averaging' | 'maxTokens' | 'maxAcross' | 'seed'> {
  readonly contrasts?: string;
  readonly sameDifferent?: boolean;
}

async function run(store: string, flags: AbxFlags): Promise<void> {
  const contrasts: AbxContrast[] = [];
  const result = await withWork(flags, async (work) => {
    const tokens = await tokensOf(store, flags, work);
    const onContrast =
      flags.contrasts === undefined ? undefined : (contrast: AbxContrast) => void contrasts.push(contrast);
    const abx = await abxError(tokens, { ...flags, ...work, onContrast });
    return {
      ...abx,
      sameDifferent: flags.sameDifferent
        ? await sameDifferentPrecision(tokens, { ...flags, ...work })
        : undefined,
    };
  });
  if (flags.contrasts !== undefined) {
    const header = ['a', 'b', 'error', 'cells', 'triplets'] as const;
    writeCsv(
      flags.contrasts,
      header,
      contrasts.sort((p, q) => q.error - p.error).map((contrast) => header.map((name) => contrast[name])),
    );
  }
  const { error, sameDifferent } = result;
  const sizes = [
    counted(result.contrasts, 'contrast'),
    counted(result.cells, 'cell'),
    counted(result.triplets, 'triplet'),
    counted(result.tokens, 'token'),
  ];
  printResult(flags, result, () => [
    `ABX error: ${formatPercent(error)} (${sizes.join(', ')})`,
    ...(sameDifferent
      ? [
          `Same-different average precision: ${formatPercent(sameDifferent.averagePrecision)} (${counted(sameDifferent.samePairs, 'same pair')}, ${counted(sameDifferent.differentPairs, 'different pair')})`,
        ]
      : []),
  ]);
}

export function define(command: Command): void {
  command
    .argument('<store>', 'features or embeddings')
    .requiredOption('--on <column>', 'the categories to tell apart, such as label or phone')
    .option('--across <column>', 'what X differs in from A and B, such as speaker')
    .option('--within <columns>', 'what A, B and X share, such as prev-phone,next-phone', nameList)
    .addOption(
      new Option('--averaging <name>', 'how cells are averaged (default: fastabx)').choices(ABX_AVERAGINGS),
    )
    .option('--max-tokens <n>', 'sample this many tokens as A, B or X in a cell', wholeNumber(1))
    .option('--max-across <n>', 'sample this many values of --across for X', wholeNumber(1))
    .option('--contrasts <file>', 'write the error of each pair of categories as CSV, worst first')
    .option('--same-different', 'also give same-different average precision (default distance: cosine)')
    .addOption(seedFlag())
    .addOption(jsonFlag())
    .action(run);
  addTokenFlags(addWorkFlags(command), 'angular');
  addExamples(command, {
    'sonorant abx words.store --on label --across speaker': 'How well words are told apart across speakers',
    'sonorant abx units.store --tokens dev-clean.item --frame-rate 50 --trim-last-frame --on phone --across speaker --within prev-phone,next-phone --max-tokens 10 --max-across 5':
      "ZeroSpeech 2021's across-speaker test, on imported embeddings",
  });
}
