import { SonorantError } from '../../core/errors.js';
import { keyedRandom, shuffleInPlace } from '../../core/random.js';
import { rowsByCategory } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { speakersOf } from '../../corpus/corpus-speakers.js';
import type { Corpus } from '../../corpus/corpus.js';
import { sum } from '../../numeric/vectors.js';
import { skippedOf, type BranchStores } from '../batch/extract-branches.js';
import { settleSkipped, type Skipped } from '../batch/skipped.js';

/** The training recordings, in each branch's store. Recordings are rows of the corpus. */
export interface TrainingSet extends BranchStores {
  /** What errors call the corpus. */
  readonly source: string;
  /** Each speaker's usable recordings, in a seeded order. */
  readonly speakers: readonly Uint32Array[];
  /** How many augmented copies follow each recording in the stores. */
  readonly copies: number;
}

/** Refuses recordings from which nothing can be learnt about telling speakers apart. */
export function checkTrainable(speakers: readonly ArrayLike<number>[], where: string): void {
  const repeated = speakers.filter(({ length }) => length > 1).length;
  if (repeated >= 2) return;
  throw new SonorantError('bad-data', {
    where,
    ...(speakers.length < 2
      ? {
          problem: `There is only ${counted(speakers.length, 'speaker')} to train on, and telling speakers apart takes at least two.`,
          remedy:
            'Add speakers. To recognise one or a few people, skip training: enroll and verify have a starter model.',
        }
      : {
          problem: `${repeated === 0 ? 'No speaker has' : 'Only one speaker has'} more than one recording to train on.`,
          remedy:
            'Add recordings, or divide long ones into segments with a manifest that has start and end columns.',
        }),
  });
}

export function trainingSetOf(corpus: Corpus, stores: BranchStores, seed: number, copies = 0): TrainingSet {
  const speakers = shuffledSpeakers(corpus, stores.has, seed);
  return { ...stores, source: corpus.source, speakers, copies };
}

/** Each speaker's usable rows, with the speakers and their rows in a seeded order. */
export function shuffledSpeakers(corpus: Corpus, has: (row: number) => boolean, seed: number): Uint32Array[] {
  const categories = speakersOf(corpus);
  const speakers = rowsByCategory(categories)
    .map((rows, s) => shuffleInPlace(rows.filter(has), keyedRandom(seed, 'recordings', categories.names[s])))
    .filter((rows) => rows.length > 0);
  return shuffleInPlace(speakers, keyedRandom(seed, 'speakers'));
}

/** A large corpus always has a few clips with no speech. More would mean that something is wrong with it. */
const MOST_SILENT_SHARE = 0.02;

/** The bad files of a training's parts: refused in one error, or reported and returned. */
export function settleParts(
  parts: readonly BranchStores[],
  options: Parameters<typeof settleSkipped>[1],
): Skipped[] {
  const failed = parts.flatMap((part) => [...part.failed.values()]);
  const total = sum(parts.map(({ items }) => items[0].length));
  const isHarmless = failed.every(({ isSilent }) => isSilent) && failed.length <= MOST_SILENT_SHARE * total;
  return settleSkipped(
    parts.map((part) => skippedOf(part)),
    { ...options, skipBad: options.skipBad || isHarmless },
  );
}

/** The items in one branch's store of these recordings, each followed by its first `copies` copies. */
export function itemsWithCopies(
  set: TrainingSet,
  branch: number,
  rows: ArrayLike<number>,
  copies: number,
): Uint32Array {
  const versions = Math.min(copies, set.copies) + 1;
  const items = new Uint32Array(rows.length * versions);
  return items.map((_, at) => set.items[branch][rows[Math.floor(at / versions)]] + (at % versions));
}
