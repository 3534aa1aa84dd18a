import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { columnOf, findColumn, textAt, type TextColumn } from '../../core/text/table.js';
import { counted, listSome } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt, utteranceAt, whereIs, type Corpus } from '../../corpus/corpus.js';
import { computeColumn } from '../../corpus/listing/listing.js';
import { listOfStore } from '../../corpus/read-item-list.js';
import { itemsOf } from '../../em/frame-source.js';
import type { Store } from '../../store/store.js';
import { storeDigests } from './inspect-store.js';
import { groupColumns, type GroupOptions } from './groups.js';
import { sharedValues } from './shared-values.js';
import { inspectCorpus } from '../../corpus/audit/inspect-corpus.js';

export interface LeakOptions extends WorkOptions {
  /** Columns or file-name patterns that must not be shared. By default `speaker`, where splits name it. */
  readonly group?: GroupOptions['group'];
  /** Whether one recording in two splits is a leak, even if they take different parts of it. Default true. */
  readonly keepRecordings?: boolean;
  /** Whether to read everything, to find identical audio or features under any name. Default true. */
  readonly audio?: boolean;
}

/** The result of looking for one kind of leak. */
export interface LeakCheck {
  /** A column's name, `recording` (a file), `recording name`, `id`, `identical audio` or `identical features`. */
  readonly of: string;
  /** How many values are in more than one split. */
  readonly count: number;
  /** The first 1,000, each with its first place and its number of utterances in every split that has it. */
  readonly leaks: readonly {
    readonly value: string;
    readonly places: readonly { readonly where: string; readonly utterances: number }[];
  }[];
}

export interface LeakReport {
  readonly leaked: boolean;
  readonly checks: readonly LeakCheck[];
  /** Utterances whose audio could not be compared. */
  readonly unreadable: number;
}

const MOST_LISTED = 1000;

function check(
  of: string,
  splits: readonly Corpus[],
  columns: readonly TextColumn[],
  valueOf = (side: number, row: number): string => textAt(columns[side], row),
): LeakCheck {
  const { count, values } = sharedValues(columns, MOST_LISTED);
  const leaks = values.map((places) => ({
    value: valueOf(places[0].side, places[0].row),
    places: places.map(({ side, row, count: utterances }) => ({
      where: whereIs(splits[side], row),
      utterances,
    })),
  }));
  return { of, count, leaks };
}

/** Each row's file, with links followed, since two manifests may name it by different paths. */
function recordingsOf(corpus: Corpus): TextColumn {
  let last = { path: '', real: '' };
  return computeColumn('recording', corpus.table.length, (row) => {
    const { path, command, embeddedRow } = utteranceAt(corpus, row);
    if (path !== last.path) last = { path, real: files().stat(path) ? files().realPath(path) : path };
    return command ?? (embeddedRow === undefined ? last.real : `${last.real}, row ${embeddedRow + 1}`);
  });
}

/** Each split's column of this name, empty where it has none. Undefined unless two splits can be compared by it. */
function columnInEach(splits: readonly Corpus[], name: string, work: WorkOptions): TextColumn[] | undefined {
  const lacking = splits.filter(({ table }) => !findColumn(table, name)?.bytes.length);
  if (lacking.length > 0 && lacking.length < splits.length) {
    const sources = listSome(lacking.map(({ source }) => source));
    warn(work, `No ${name} is named in ${sources}, so a shared ${name} would go unseen there.`);
  }
  if (splits.length - lacking.length < 2) return undefined;
  return splits.map(({ table }) => findColumn(table, name) ?? computeColumn(name, table.length, () => ''));
}

const isCorpus = (split: Corpus | Store): split is Corpus => 'root' in split;
const hasFiles = (split: Corpus | Store): split is Corpus =>
  isCorpus(split) && !!findColumn(split.table, 'path');

/** The check of some splits' digests, which names a leak by its first id. */
function checkDigests(of: string, splits: readonly Corpus[], digests: readonly TextColumn[]): LeakCheck {
  return check(of, splits, digests, (side, row) => cellAt(splits[side].table, 'id', row));
}

async function compareAudio(
  splits: readonly Corpus[],
  work: WorkOptions,
): Promise<[LeakCheck, unreadable: number]> {
  let unreadable = 0;
  const digests: TextColumn[] = [];
  for (const corpus of splits) {
    const measures = await inspectCorpus(corpus, work, (_, found) => {
      if ('code' in found && unreadable++ === 0)
        warn(work, `${found.where}: ${found.problem} ${found.remedy}`);
    });
    const digestAt = (row: number): string =>
      Number.isNaN(measures.seconds[row]) ? '' : textAt(measures.digests, row);
    digests.push(computeColumn('digest', corpus.table.length, digestAt));
  }
  if (unreadable > 0)
    warn(work, `${counted(unreadable, 'utterance')} could not be read, and so not compared.`);
  return [checkDigests('identical audio', splits, digests), unreadable];
}

async function compareFeatures(stores: readonly Store[], work: WorkOptions): Promise<LeakCheck> {
  const digests: TextColumn[] = [];
  for (const store of stores) digests.push(await storeDigests(itemsOf(store), work));
  return checkDigests('identical features', stores.map(listOfStore), digests);
}

/** Finds what two or more splits share, whoever made them: groups, recordings, and identical audio or features. */
export async function findLeaks(
  given: readonly (Corpus | Store)[],
  options: LeakOptions = {},
): Promise<LeakReport> {
  if (given.length < 2) {
    const remedy = 'Name at least two, such as train.csv and test.csv.';
    throw new SonorantError('bad-option', { problem: 'A leak needs two splits.', remedy });
  }
  const { keepRecordings = true, audio = true } = options;
  const splits = given.map((split) => (isCorpus(split) ? split : listOfStore(split)));
  const corpora = given.filter(hasFiles);
  const stores = given.filter((split): split is Store => !isCorpus(split));
  const speakers = options.group === undefined ? columnInEach(splits, 'speaker', options) : undefined;
  if (options.group === undefined && !speakers)
    note(options, 'No two splits name their speakers, so none were compared.');
  const groups = splits.map(({ table, source }, side) =>
    speakers ? [speakers[side]] : groupColumns(table, options.group, source),
  );
  const checks = groups[0].map(({ name }, i) =>
    check(
      name,
      splits,
      groups.map((columns) => columns[i]),
    ),
  );
  if (keepRecordings) {
    if (corpora.length > 1) checks.push(check('recording', corpora, corpora.map(recordingsOf)));
    // Files that were cut from one recording share only its name.
    const names = columnInEach(splits, 'recording', options);
    if (names) checks.push(check('recording name', splits, names));
  }
  const lists = splits.filter((_, side) => !hasFiles(given[side]));
  if (lists.length > 0)
    note(options, `No audio files were compared in ${listSome(lists.map(({ source }) => source))}.`);
  // Lists of one store have only their ids to tell items by. Separate stores may each number their own.
  if (corpora.length + stores.length === 0)
    checks.push(
      check(
        'id',
        splits,
        splits.map(({ table }) => columnOf(table, 'id')),
      ),
    );
  const [sameAudio, unreadable = 0] = audio && corpora.length > 1 ? await compareAudio(corpora, options) : [];
  if (sameAudio) checks.push(sameAudio);
  if (audio && stores.length > 1) checks.push(await compareFeatures(stores, options));
  return { leaked: checks.some(({ count }) => count > 0), checks, unreadable };
}
