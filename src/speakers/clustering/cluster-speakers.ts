import { findColumn, textsOf, type Table } from '../../core/text/table.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { LOCAL_SPEAKER } from '../../corpus/cutting/segment-turns.js';
import type { Store } from '../../store/store.js';
import { findVoices } from './find-voices.js';
import { numbered, unitVectors } from './voice-vectors.js';

export interface ClusterSpeakersOptions extends Omit<WorkOptions, 'executor'> {
  /** The number of people. By default it is found. */
  readonly count?: number;
  /** Utterances that agree in these columns stay together. By default `recording` and `local_speaker`, where there are both. */
  readonly group?: readonly string[];
}

export interface SpeakerClusters {
  /** A name such as `speaker07` for each item of the store, or '' for one with no vector. */
  readonly speakers: readonly string[];
  readonly count: number;
  /** How well the voices stand apart, up to 1. It is 0 for a single voice. */
  readonly silhouette: number;
}

/** For each row, a key that it shares with those known to be of its voice. An empty cell says nothing. */
export function groupKeys(
  table: Table,
  group: readonly string[] | undefined,
  where: string,
): (string | number)[] {
  const ofSegments = ['recording', LOCAL_SPEAKER];
  const names = group ?? (ofSegments.every((name) => findColumn(table, name)) ? ofSegments : []);
  // Rows of one `recording` may have been diarised apart, each with a first speaker. Their `speaker` tells them apart.
  const all = !group && names.length > 0 && findColumn(table, 'speaker') ? [...names, 'speaker'] : names;
  const columns = all.map((name) => textsOf(namedColumn(table, name, where)));
  return Array.from({ length: table.length }, (_, row) => {
    const cells = columns.map((texts) => texts[row]);
    return cells.length > 0 && cells.every(Boolean) ? JSON.stringify(cells) : row;
  });
}

/**
 * Groups a store of embeddings by voice, with no threshold: average linkage by cosine, cut where the silhouette is best.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { clusterSpeakers, embedCorpus, loadStarterRecogniser } from 'sonorant/speakers';
 *
 * const { store } = await embedCorpus(loadStarterRecogniser(), await readCorpus('recordings'), 'vectors');
 * const { speakers, count } = await clusterSpeakers(store);
 * console.log(count, store.idAt(0), speakers[0]);
 * ```
 */
export async function clusterSpeakers(
  store: Store,
  options: ClusterSpeakersOptions = {},
): Promise<SpeakerClusters> {
  const keys = groupKeys(store.table, options.group, store.path);
  if (!options.group && keys.some((key) => typeof key === 'string'))
    note(options, 'The utterances of each speaker of a recording stay together.');
  const { units, items } = unitVectors([store], options);
  const { labels, silhouette, isDoubtful } = await findVoices(
    units,
    numbered(items[0].map((item) => keys[item])),
    options,
  );
  if (isDoubtful) {
    const causes = 'Most people may have one utterance, or the model may not suit this audio.';
    warn(options, `The voices do not stand apart, so only the closest were joined. ${causes}`);
  }
  const count = new Set(labels).size;
  const speakers = new Array<string>(store.length).fill('');
  items[0].forEach(
    (item, i) => (speakers[item] = `speaker${String(labels[i] + 1).padStart(String(count).length, '0')}`),
  );
  return { speakers, count, silhouette };
}
