import { Option, type Command } from 'commander';
import type { WorkOptions } from '../../core/work/work.js';
import type { Items } from '../../data/items/items.js';
import { openTokens, tokenSource, type TokenChoice } from '../../data/loader/token-source.js';
import { DTW_DISTANCES, type DtwDistance } from '../../numeric/dtw-input.js';
import { encodingFlag, nameList, realNumber, wholeNumber } from './flags.js';

export interface TokenFlags extends TokenChoice {
  readonly distance?: DtwDistance;
  readonly band?: number;
}

/** Adds the flags of the commands that compare tokens by DTW. */
export function addTokenFlags(command: Command, defaultDistance: string): Command {
  const tokens = [
    new Option('--subset <path>', 'only the ids of this manifest, list or store, such as train.csv'),
    new Option(
      '--tokens <path>',
      'cut tokens by a ZeroSpeech .item or class file, or by alignments (default: each item is one)',
    ),
    new Option('--tier <name>', 'the tier of the alignments (default: words)'),
    new Option('--skip-labels <labels>', 'labels of the alignments to leave out, such as sil,sp').argParser(
      nameList,
    ),
    new Option('--frame-rate <hertz>', 'frames a second, for imported features').argParser(realNumber),
    new Option('--trim-last-frame', "end each token a frame early, as ZeroSpeech 2021's program does"),
    new Option('--skip-missing', 'leave out ids and tokens with no features, and items with no alignment'),
    encodingFlag(),
    new Option('--array <name>', "the store's array to compare (default: features)"),
  ];
  const alignment = [
    new Option('--distance <name>', `between frames (default: ${defaultDistance})`).choices(DTW_DISTANCES),
    new Option('--band <frames>', 'keep paths this near the diagonal').argParser(wholeNumber()),
  ];
  for (const option of tokens) command.addOption(option.helpGroup('Tokens:'));
  for (const option of alignment) command.addOption(option.helpGroup('Dynamic time warping:'));
  return command;
}

/** The tokens that the flags name in a store. */
export function tokensOf(store: string, flags: TokenFlags, work: WorkOptions): Promise<Items> {
  return openTokens(tokenSource(store, flags), work);
}
