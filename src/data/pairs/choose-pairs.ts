import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import { categoriesOf, columnOf, findColumn, type Categories } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { counted, formatCount } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import type { DtwPaths } from '../../numeric/dtw.js';
import { itemClasses } from '../items/item-classes.js';
import type { Items } from '../items/items.js';
import type { LabelledPairList } from './different-word-pairs.js';
import {
  MOST_WORD_PAIRS,
  sampleSameWordPairs,
  type PairList,
  type WordPairSampling,
} from './same-word-pairs.js';
import { locatePairs, suppliedPaths, wordsFromPairs, type SuppliedPair } from './supplied-pairs.js';
import { tokenLength } from '../tokens/token-frames.js';

/** Which same-word pairs are made. By default every pair of each word's tokens. */
export interface PairChoice extends WordPairSampling {
  /** The column that holds the word. By default `word`, or else `label`. */
  readonly word?: string;
  /** The column that holds the speaker. By default `speaker`; without one, all tokens count as one speaker's. */
  readonly speaker?: string;
  /** Pairs to use instead of sampled ones. Tokens then need no word column. */
  readonly pairs?: readonly SuppliedPair[];
}

/** What was left out when pairs were chosen. */
export interface LeftOut {
  /** Tokens with no frame between their margins. */
  readonly shortTokens: number;
  /** Tokens whose word is empty. */
  readonly unlabelledTokens: number;
  /** Supplied pairs with such a token, or whose paths lie wholly in the margins. */
  readonly suppliedPairs: number;
}

export interface ChosenPairs extends LabelledPairList {
  /** By pair, where they were supplied. */
  readonly paths: readonly (DtwPaths | undefined)[];
  readonly leftOut: LeftOut;
}

function checkChoiceOfPairs(tokens: Items, { pairs, count, maxPerWord, weighting }: PairChoice): void {
  const repeated = indexTexts(columnOf(tokens.table(), 'id')).firstRows.findIndex(
    (first, row) => first !== row,
  );
  if (repeated >= 0) {
    throw new SonorantError('bad-data', {
      problem: `Two tokens have the id "${tokens.idAt(repeated)}".`,
      remedy: 'Give each token once.',
    });
  }
  if (pairs && (count ?? maxPerWord ?? weighting) !== undefined) {
    throw new SonorantError('bad-option', {
      problem: 'Supplied pairs are not sampled.',
      remedy: 'Give either the pairs, or a count, cap and weighting.',
    });
  }
  if (pairs && pairs.length > MOST_WORD_PAIRS) {
    throw new SonorantError('limit', {
      problem: `There are ${counted(pairs.length, 'pair')}, and the limit is ${formatCount(MOST_WORD_PAIRS)}.`,
      remedy: 'Supply fewer.',
    });
  }
}

function wordsOf(tokens: Items, { word, pairs }: PairChoice): Categories | undefined {
  const table = tokens.table();
  const column =
    word === undefined ? (findColumn(table, 'word') ?? findColumn(table, 'label')) : namedColumn(table, word);
  return column || !pairs ? categoriesOf(column ?? namedColumn(table, 'word')) : undefined;
}

function speakersOf(tokens: Items, { speaker }: PairChoice): Categories {
  const isKnown = speaker !== undefined || findColumn(tokens.table(), 'speaker')?.bytes.length;
  return isKnown
    ? itemClasses(tokens, speaker ?? 'speaker')
    : { names: [''], codes: new Int32Array(tokens.length) };
}

/** Samples same-word pairs, or checks the supplied ones, among the tokens that are long enough. */
export function choosePairs(
  tokens: Items,
  { array, margin }: { array: string; margin: number },
  options: PairChoice & WorkOptions,
): ChosenPairs {
  checkChoiceOfPairs(tokens, options);
  const speakers = speakersOf(tokens, options);
  const labelled = wordsOf(tokens, options);
  const supplied = options.pairs && locatePairs(tokens, options.pairs, labelled);
  const words = labelled ?? wordsFromPairs(tokens, supplied as PairList);
  const lengthOf = (token: number): number => tokenLength(tokens, array, token);
  const hasWord = (token: number): boolean => words.names[words.codes[token]] !== '';
  const isUsable = (token: number): boolean => hasWord(token) && lengthOf(token) > 2 * margin;

  const usable = indexRange(tokens.length).filter(isUsable);
  const unlabelledTokens = tokens.length - indexRange(tokens.length).filter(hasWord).length;
  const shortTokens = tokens.length - unlabelledTokens - usable.length;
  const tooShort = `${counted(shortTokens, 'token')} too short for a margin of ${margin}`;
  if (unlabelledTokens > 0) warn(options, `Left out ${counted(unlabelledTokens, 'token')} with no word.`);
  if (shortTokens > 0) warn(options, `Left out ${tooShort}.`);
  const where = shortTokens > 0 ? `after leaving out ${tooShort}` : undefined;

  if (!options.pairs || !supplied) {
    const codes = Int32Array.from(usable, (token) => words.codes[token]);
    const sampled = sampleSameWordPairs({ names: words.names, codes }, options, where);
    const [first, second] = [sampled.first, sampled.second].map((side) => side.map((at) => usable[at]));
    if (first.length < (options.count ?? 0)) {
      warn(
        options,
        `The words give only ${counted(first.length, 'pair')} of the ${formatCount(options.count ?? 0)} asked for.`,
      );
    }
    return {
      first,
      second,
      words,
      speakers,
      paths: [],
      leftOut: { shortTokens, unlabelledTokens, suppliedPairs: 0 },
    };
  }

  const ends = (pair: number): number[] => [supplied.first[pair], supplied.second[pair]];
  const paths = options.pairs.map((pair, i) => suppliedPaths(pair, ends(i).map(lengthOf), margin));
  const kept = indexRange(paths.length).filter(
    (pair) => ends(pair).every(isUsable) && paths[pair]?.path1.length !== 0,
  );
  const suppliedPairs = paths.length - kept.length;
  if (kept.length === 0) {
    throw new SonorantError('bad-data', {
      where,
      problem: paths.length === 0 ? 'The list of pairs is empty.' : 'None of the supplied pairs can be used.',
      remedy: 'Supply more, or lower the margin.',
    });
  }
  if (suppliedPairs > 0)
    warn(options, `Left out ${formatCount(suppliedPairs)} of ${counted(paths.length, 'supplied pair')}.`);
  const [first, second] = [supplied.first, supplied.second].map((side) => kept.map((pair) => side[pair]));
  return {
    first,
    second,
    words,
    speakers,
    paths: Array.from(kept, (pair) => paths[pair]),
    leftOut: { shortTokens, unlabelledTokens, suppliedPairs },
  };
}
