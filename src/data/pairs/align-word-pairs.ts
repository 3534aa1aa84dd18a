import { fingerprint } from '../../core/fingerprint.js';
import { checkInteger } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { requireExactLengths, type Items } from '../items/items.js';
import { choosePairs, type LeftOut, type PairChoice } from './choose-pairs.js';
import { tokenArray, type TokenArrayOption } from '../tokens/token-frames.js';
import {
  identifyTokens,
  savedPairsAt,
  WORD_PAIRS_KIND,
  WORD_PAIRS_VERSION,
  wordPairsIn,
  wordPairTable,
  type WordPairs,
} from './word-pairs.js';
import { dtwSettings, type DtwOptions } from '../../numeric/dtw-input.js';
import { openStore } from '../../store/open-store.js';
import { storePaths } from './store-paths.js';

export interface AlignWordPairsOptions extends PairChoice, DtwOptions, TokenArrayOption, WorkOptions {
  /** Frames at each end of a token that serve as context only. Shorter tokens are left out. Default 0. */
  readonly margin?: number;
  /** Goes back to the tokens' own alignment, where the saved pairs have been re-aligned. */
  readonly restart?: boolean;
}

/** `WordPairs` that have just been aligned. */
export interface AlignedWordPairs extends WordPairs {
  readonly leftOut: LeftOut;
}

/**
 * Samples same-word pairs, aligns them by DTW across threads, and keeps their paths and costs in a store at
 * `path`. The same call resumes an interrupted one. If the saved pairs have since been re-aligned, it keeps
 * their new paths, so a training script that starts again carries on with them.
 */
export async function alignWordPairs(
  tokens: Items,
  path: string,
  options: AlignWordPairsOptions = {},
): Promise<AlignedWordPairs> {
  requireExactLengths(tokens, 'Aligning words');
  const settings = {
    array: tokenArray(tokens, options),
    margin: checkInteger('margin', options.margin ?? 0),
    dtw: dtwSettings(options),
  };
  const chosen = choosePairs(tokens, settings, options);
  const { first, second, paths, leftOut } = chosen;
  const table = wordPairTable(tokens, chosen);
  const frames = await identifyTokens(tokens, settings.array);
  const origin = fingerprint([frames, settings, table, paths]);

  const saved = savedPairsAt(path);
  if (saved?.origin === origin && saved.realignments > 0 && !options.restart) {
    note(
      options,
      `Keeping the paths in ${path}, which come from ${counted(saved.realignments, 're-alignment')}.`,
    );
    return { ...wordPairsIn(openStore(path), tokens), leftOut };
  }
  if (saved && saved.realignments > 0 && !options.restart) {
    warn(options, `The re-aligned paths in ${path} are of other pairs or settings, and will be replaced.`);
  }
  const provenance = {
    kind: WORD_PAIRS_KIND,
    version: WORD_PAIRS_VERSION,
    ...settings,
    realignments: 0,
    tokens: frames,
    origin,
  } as const;
  const recipe = { ...settings, frames, offset: 0 };
  const plan = { stage: 'Aligning pairs', compared: tokens, first, second, paths, recipe, table, provenance };
  return { ...wordPairsIn(await storePaths(path, plan, options), tokens), leftOut };
}
