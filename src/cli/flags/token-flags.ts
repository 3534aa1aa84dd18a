import { Option, type Command } from 'commander';
import { SonorantError } from '../../core/errors.js';
import type { WorkOptions } from '../../core/work/work.js';
import { readItemList } from '../../corpus/read-item-list.js';
import type { Items } from '../../data/items/items.js';
import { readTokens } from '../../data/tokens/read-tokens.js';
import { storeItems } from '../../data/items/store-items.js';
import { subsetItems } from '../../data/items/subset-items.js';
import { DTW_DISTANCES, type DtwDistance } from '../../numeric/dtw-input.js';
import { encodingFlag, nameList, realNumber, wholeNumber } from './flags.js';

export interface TokenFlags {
  readonly subset?: string;
  readonly tokens?: string;
  readonly tier?: string;
  readonly skipLabels?: string[];
  readonly frameRate?: number;
  readonly trimLastFrame?: boolean;
  readonly skipMissing?: boolean;
  readonly encoding?: string;
  readonly array?: string;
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
export async function tokensOf(store: string, flags: TokenFlags, work: WorkOptions): Promise<Items> {
  const { subset, tokens, tier, skipLabels, frameRate, trimLastFrame, skipMissing, array, encoding } = flags;
  let items = storeItems(store, array === undefined ? {} : { arrays: [array] });
  if (subset !== undefined)
    items = subsetItems(items, await readItemList(subset, { encoding, ...work }), { skipMissing, ...work });
  if (tokens !== undefined)
    return readTokens(items, tokens, {
      tier,
      skipLabels,
      frameRate,
      trimLastFrame,
      skipMissing,
      encoding,
      ...work,
    });
  if ((tier ?? skipLabels ?? frameRate ?? trimLastFrame) === undefined) return items;
  throw new SonorantError('bad-option', {
    problem: '--tier, --skip-labels, --frame-rate and --trim-last-frame say how to cut tokens.',
    remedy: 'Add --tokens, or leave them out.',
  });
}
