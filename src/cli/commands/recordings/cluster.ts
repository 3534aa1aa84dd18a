import type { Command } from 'commander';
import { checkInteger } from '../../../core/options.js';
import { files } from '../../../core/platform.js';
import {
  columnTexts,
  findColumn,
  recordAt,
  selectRows,
  textColumn,
  withColumn,
  type Table,
} from '../../../core/text/table.js';
import { counted, formatCount } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import { selectUtterances } from '../../../corpus/corpus.js';
import { writeCsv } from '../../../corpus/csv/csv-writer.js';
import { renameColumn } from '../../../corpus/listing/listing.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { writeManifest } from '../../../corpus/writers/write-manifest.js';
import {
  clusterSpeakers,
  groupKeys,
  type SpeakerClusters,
} from '../../../speakers/clustering/cluster-speakers.js';
import { checkGroupCount } from '../../../speakers/clustering/find-voices.js';
import { claimCacheFolder } from '../../../store/cache/cache-folder.js';
import { removeCache } from '../../../store/cache/empty-cache.js';
import { isStore } from '../../../store/description.js';
import { openStore } from '../../../store/open-store.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag, nameList, wholeNumber } from '../../flags/flags.js';
import { refuseFlags } from '../../flags/store-model-flags.js';
import { addVoiceFlags, embedVoices, type VoiceFlags } from '../../voices/embed-voices.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { printResult, type JsonFlag } from '../../print.js';

interface Flags extends VoiceFlags, CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly count?: number;
  readonly group?: string[];
}

/** The clusters, and the number of utterances that were given. */
type Clustered = [SpeakerClusters, given: number];

function withSpeakers(table: Table, speakers: readonly string[]): Table {
  const kept = findColumn(table, 'speaker') ? renameColumn(table, 'speaker', 'original_speaker') : table;
  return withColumn(kept, textColumn('speaker', speakers.filter(Boolean)));
}

async function clusterStore(path: string, flags: Flags, work: WorkOptions): Promise<Clustered> {
  refuseFlags(flags, ['model', 'encoder', 'skipBad'], path, 'is for recordings, and this is a store');
  const store = openStore(path);
  const clusters = await clusterSpeakers(store, { count: flags.count, group: flags.group, ...work });
  const rows = clusters.speakers.flatMap((speaker, item) => (speaker ? [item] : []));
  const table = withSpeakers(selectRows(store.table, rows), clusters.speakers);
  const names = table.columns.map(({ name }) => name);
  writeCsv(
    flags.out,
    names,
    rows.map((_, row) => recordAt(table, row)).map((record) => names.map((name) => record[name])),
  );
  return [clusters, store.length];
}

async function clusterRecordings(path: string, flags: Flags, work: WorkOptions): Promise<Clustered> {
  const { count, group, out } = flags;
  const corpus = await readCorpus(path, { ...corpusOptionsOf(flags), ...work });
  const groups = new Set(groupKeys(corpus.table, group, path)).size;
  checkGroupCount(groups, path);
  if (count !== undefined) checkInteger('`count`', count, 1, groups);
  const cache = `${out}.sonorant-cache`;
  const release = claimCacheFolder(cache);
  let clusters: SpeakerClusters;
  try {
    const store = await embedVoices(corpus, files().path.join(cache, 'embeddings'), flags, work);
    clusters = await clusterSpeakers(store, { count, group, ...work }).finally(() => store.close());
    const rowOf = new Map(columnTexts(corpus.table, 'id').map((id, row) => [id, row]));
    const rows = columnTexts(store.table, 'id').flatMap((id, item) =>
      clusters.speakers[item] ? (rowOf.get(id) ?? []) : [],
    );
    const kept = selectUtterances(corpus, rows);
    writeManifest(out, { ...kept, table: withSpeakers(kept.table, clusters.speakers) });
  } finally {
    release();
  }
  removeCache(cache);
  return [clusters, corpus.table.length];
}

async function run(path: string, flags: Flags): Promise<void> {
  const { out } = flags;
  files().createOutput(out).abort();
  const cluster = isStore(path) ? clusterStore : clusterRecordings;
  const [{ speakers, count, silhouette }, given] = await withWork(flags, (work) =>
    cluster(path, flags, work),
  );
  const utterances = speakers.filter(Boolean).length;
  const leftOut = given - utterances;
  printResult(flags, { out, utterances, speakers: count, silhouette, leftOut }, () => [
    `${out}: ${counted(utterances, 'utterance')} by ${counted(count, 'speaker')}${leftOut > 0 ? `; ${formatCount(leftOut)} left out` : ''}`,
    ...(count > 1
      ? [`The silhouette is ${silhouette.toFixed(2)}. From about 0.4, the voices stand well apart.`]
      : []),
  ]);
}

export function define(command: Command): void {
  command
    .argument('<utterances>', 'a corpus with one speaker in each utterance, or a store of embeddings')
    .requiredOption('--out <file>', 'the CSV manifest to write, with a new speaker column')
    .option('--count <n>', 'how many people there are (default: found)', wholeNumber(1))
    .option(
      '--group <columns>',
      "keep together utterances that agree in these (default: a segment manifest's speakers)",
      nameList,
    )
    .addOption(jsonFlag())
    .action(run);
  addExamples(addCorpusFlags(addWorkFlags(addVoiceFlags(command))), {
    'sonorant cluster utterances.csv --out labelled.csv': 'Link the speakers of `segment` across recordings',
    'sonorant cluster embeddings --count 12 --out speakers.csv': 'Group stored vectors into twelve people',
  });
}
