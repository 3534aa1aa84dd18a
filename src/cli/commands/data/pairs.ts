import { Option, type Command } from 'commander';
import { checkInteger } from '../../../core/options.js';
import { counted } from '../../../core/text/text.js';
import { choosePairs } from '../../../data/pairs/choose-pairs.js';
import { differentWordDraw } from '../../../data/pairs/different-word-pairs.js';
import { WORD_WEIGHTINGS, type WordPairSampling } from '../../../data/pairs/same-word-pairs.js';
import { readSuppliedPairs } from '../../../data/pairs/supplied-pairs.js';
import { tokenArray } from '../../../data/tokens/token-frames.js';
import {
  summariseWordPairs,
  type MeanAndDeviation,
  type WordPairSummary,
} from '../../../data/pairs/word-pair-summary.js';
import { formatPercent } from '../../../core/text/percent.js';
import type { WorkOptions } from '../../../core/work/work.js';
import { realignSaved } from '../../../data/loader/realign-saved.js';
import { saveTokenSource, tokenSource } from '../../../data/loader/token-source.js';
import { alignWordPairs, type AlignedWordPairs } from '../../../data/pairs/align-word-pairs.js';
import type { WordPairs } from '../../../data/pairs/word-pairs.js';
import { plotWordPair } from '../../../plots/plot-word-pair.js';
import { plotFormatOf, writePlot } from '../../../plots/write-plot.js';
import { addExamples, jsonFlag, seedFlag, shareOrAny, wholeNumber } from '../../flags/flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import { addTokenFlags, tokensOf, type TokenFlags } from '../../flags/token-flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface PairsFlags extends TokenFlags, WorkFlags, JsonFlag, WordPairSampling {
  readonly out: string;
  readonly word?: string;
  readonly speaker?: string;
  readonly pairs?: string;
  readonly margin?: number;
  readonly restart?: boolean;
  readonly different?: number;
  readonly sameSpeakerShare?: number | 'any';
  readonly embeddings?: string;
  readonly plot?: string;
  readonly plotPair: number;
}

function describe(summary: WordPairSummary, out: string): string[] {
  const spread = (name: string, { mean, deviation }: MeanAndDeviation): string[] => [
    name,
    String(Number(mean.toPrecision(4))),
    String(Number(deviation.toPrecision(4))),
  ];
  const shares = Object.entries(summary.sameSpeakerShare).flatMap(([kind, share]) =>
    share === null ? [] : [`${formatPercent(share)} of ${kind}-word pairs`],
  );
  return [
    `${counted(summary.pairs, 'pair')} of ${counted(summary.tokens, 'token')} and ${counted(summary.words, 'word')} are in ${out}.`,
    ...(shares.length > 0 ? [`One speaker says both tokens in ${shares.join(' and ')}.`] : []),
    '',
    ...alignColumns([
      ['', 'Mean', 'Deviation'],
      spread('DTW cost', summary.cost),
      spread('Cost per frame', summary.costPerFrame),
      spread('Frames in a word', summary.wordFrames),
      spread('Frames in a path', summary.pathFrames),
    ]),
  ];
}

async function align(store: string, flags: PairsFlags, work: WorkOptions): Promise<AlignedWordPairs> {
  const supplied =
    flags.pairs === undefined ? undefined : readSuppliedPairs(flags.pairs, { ...flags, ...work });
  const tokens = await tokensOf(store, flags, work);
  const choice = { ...flags, pairs: supplied };
  // Pairs that could not be batched are refused before they are aligned.
  if (flags.different !== 0) {
    differentWordDraw(
      choosePairs(tokens, { array: tokenArray(tokens, flags), margin: flags.margin ?? 0 }, choice),
      flags,
    );
  }
  const pairs = await alignWordPairs(tokens, flags.out, { ...choice, ...work });
  saveTokenSource(flags.out, tokenSource(store, flags));
  return pairs;
}

async function run(store: string, flags: PairsFlags): Promise<void> {
  if (flags.plot !== undefined) plotFormatOf(flags.plot);
  const { embeddings } = flags;
  const pairs = await withWork<WordPairs & Partial<AlignedWordPairs>>(flags, (work) =>
    embeddings === undefined
      ? align(store, flags, work)
      : realignSaved(store, embeddings, { ...flags, ...work }),
  );
  const summary = summariseWordPairs(pairs, flags);
  if (flags.plot !== undefined) {
    await writePlot(
      flags.plot,
      await plotWordPair(pairs, checkInteger('--plot-pair', flags.plotPair, 0, pairs.length - 1)),
    );
  }
  printResult(flags, { ...summary, leftOut: pairs.leftOut, realignments: pairs.realignments }, () =>
    describe(summary, flags.out),
  );
}

export function define(command: Command): void {
  command
    .argument(
      '<store>',
      'features of words, of whole recordings with --tokens, or saved pairs with --embeddings',
    )
    .requiredOption('--out <store>', 'where the paths and costs go')
    .option('--word <column>', 'the column of the word (default: word, or else label)')
    .option('--speaker <column>', 'the column of the speaker (default: speaker)')
    .option('--count <n>', 'same-word pairs in all (default: every pair)', wholeNumber(1))
    .option('--max-per-word <n>', 'the most pairs of one word', wholeNumber(1))
    .addOption(
      new Option('--weighting <name>', 'of words by frequency (default: sqrt with --count)').choices(
        WORD_WEIGHTINGS,
      ),
    )
    .option('--pairs <file>', 'a CSV of pairs to use: first, second, and optionally path1, path2')
    .option('--margin <frames>', 'frames at each end of a token that are context only', wholeNumber())
    .addOption(
      new Option(
        '--embeddings <path>',
        "align saved pairs again on their tokens' embeddings: a store, .npz or other archive",
      ).conflicts(['word', 'speaker', 'count', 'maxPerWord', 'weighting', 'pairs', 'margin', 'restart']),
    )
    .option('--restart', 'discard the paths of an earlier re-alignment')
    .option('--different <n>', 'different-word pairs to check for each pair (default: 1)', wholeNumber())
    .option(
      '--same-speaker-share <share>',
      'their share to check, or any (default: that of the same-word pairs)',
      shareOrAny,
    )
    .option('--plot <file>', "draw one pair's distances and path, as .png or .svg")
    .option('--plot-pair <n>', 'the pair to draw', wholeNumber(), 0)
    .addOption(seedFlag())
    .addOption(jsonFlag())
    .action(run);
  addTokenFlags(addWorkFlags(command), 'cosine');
  addExamples(command, {
    'sonorant pairs words.store --count 4000 --out pairs --plot pair.png':
      'Align 4,000 pairs of recordings with the same label, and draw one',
    'sonorant pairs speech.store --tokens textgrids/ --max-per-word 100 --margin 3 --out pairs':
      'Take the words from alignments',
    'sonorant pairs pairs --embeddings embeddings.npz --out pairs':
      "Re-align on a network's output for each token",
  });
}
