import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { keyedRandom, shuffleInPlace } from '../../core/random.js';
import { categoriesOf, findColumn, rowsByCategory, type Categories } from '../../core/table.js';
import { counted } from '../../core/text.js';
import { workOf, type WorkOptions } from '../../core/work.js';
import { whereIs, type Corpus } from '../../corpus/corpus.js';
import { extractStreams, type StreamStores } from '../scoring/extract-streams.js';
import { COPIES, type StreamRecipe } from './recipe.js';

/** The training recordings, in each stream's store. Recordings are rows of the corpus. */
export interface TrainingSet extends StreamStores {
  /** What errors call the corpus. */
  readonly source: string;
  /** Each speaker's usable recordings, in a seeded order. */
  readonly speakers: readonly Uint32Array[];
  /** How many augmented copies follow each recording in the stores. */
  readonly copies: number;
}

/** Who speaks each row of a corpus. Every row must say. */
export function speakersOf(corpus: Corpus): Categories {
  const column = findColumn(corpus.table, 'speaker');
  const speakers = column && categoriesOf(column);
  if (speakers && speakers.names[0] !== '') return speakers;
  throw new SonorantError('bad-data', {
    where: speakers ? whereIs(corpus, speakers.codes.indexOf(0)) : corpus.source,
    problem: speakers ? 'It has no speaker.' : 'It does not say who is speaking.',
    remedy:
      corpus.kind === 'folder' || corpus.kind === 'audio'
        ? 'Put each speaker\'s recordings in a subfolder, or name them by --pattern, such as "{speaker}_*".'
        : 'Fill a column named speaker.',
  });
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

export async function extractTrainingSet(
  corpus: Corpus,
  streams: readonly StreamRecipe[],
  options: WorkOptions & { readonly cache: string; readonly seed: number },
): Promise<TrainingSet> {
  const { seed } = options;
  const copies = Math.max(...streams.flatMap(({ systems }) => systems.map((system) => system.copies)));
  const stores = await extractStreams(corpus, streams, files().path.join(options.cache, 'train'), {
    ...workOf(options),
    stage: 'Training features',
    augment: copies > 0 ? { copies, settings: COPIES.slice(0, copies), seed } : undefined,
  });
  const categories = speakersOf(corpus);
  const speakers = rowsByCategory(categories)
    .map((rows, s) =>
      shuffleInPlace(rows.filter(stores.has), keyedRandom(seed, 'recordings', categories.names[s])),
    )
    .filter((rows) => rows.length > 0);
  return {
    ...stores,
    source: corpus.source,
    speakers: shuffleInPlace(speakers, keyedRandom(seed, 'speakers')),
    copies,
  };
}

/** The items in one stream's store of these recordings, each followed by its first `copies` copies. */
export function itemsWithCopies(
  set: TrainingSet,
  stream: number,
  rows: ArrayLike<number>,
  copies: number,
): Uint32Array {
  const versions = Math.min(copies, set.copies) + 1;
  const items = new Uint32Array(rows.length * versions);
  return items.map((_, at) => set.items[stream][rows[Math.floor(at / versions)]] + (at % versions));
}
