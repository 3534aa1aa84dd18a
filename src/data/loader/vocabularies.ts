// Codes must mean the same in every split, so a vocabulary is fitted on all of them together.
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { categoriesOf, findColumn, type Table, type TextColumn } from '../../core/text/table.js';
import { warn } from '../../core/work/work.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { readItemList } from '../../corpus/read-item-list.js';
import { fitLabelVocabulary, loadLabelVocabulary, type LabelVocabulary } from '../items/label-vocabulary.js';
import { readSplitRecord, type SplitRecord } from '../splits/split-record.js';

/** All that is known of the corpus that the batched items are a part of. */
export interface WholeCorpus {
  /** A column in the source, then in each saved split. */
  columns(name: string): Promise<TextColumn[]>;
  labels(column: string): Promise<LabelVocabulary>;
}

const HELD_OUT_NAME = /(^|[^a-z])(dev|val|valid|validation|test|eval)([^a-z]|$)/i;

/** The folder that a manifest was saved to by `splitCorpus`, or else just its own. */
function splitFolderOf(manifest: string): { folder: string; record?: SplitRecord } | undefined {
  const { path } = files();
  if (files().stat(manifest)?.kind !== 'file') return undefined;
  const own = path.dirname(path.resolve(manifest));
  const folder = /^fold-\d+$/.test(path.basename(own)) ? path.dirname(own) : own;
  return { folder, record: readSplitRecord(folder) };
}

/** A labels.json that no record vouches for may be another tool's. */
function savedLabels(path: string, isOurs: boolean): LabelVocabulary | undefined {
  try {
    return files().stat(path) && loadLabelVocabulary(path);
  } catch (error) {
    if (isOurs || !(error instanceof SonorantError)) throw error;
    return undefined;
  }
}

/** `table` is that of the whole source. `subset` is the list that chooses from it, if any. */
export function wholeCorpus(
  source: string,
  table: Table,
  subset: string | undefined,
  options: CorpusOptions,
): WholeCorpus {
  const { path } = files();
  const places = [source, subset].flatMap((manifest) => (manifest && splitFolderOf(manifest)) || []);
  const { folder = '', record } = places.find((place) => place.record) ?? places.at(0) ?? {};
  let splits: Promise<Table[]> | undefined;

  async function readSplits(): Promise<Table[]> {
    const tables: Table[] = [];
    // Every fold divides the same items, so one is enough.
    const names = (record?.result.splits ?? [])
      .filter((split) => split.utterances > 0)
      .map(({ name }) => name);
    for (const name of names.filter((name) => path.dirname(name) === path.dirname(names[0]))) {
      const file = path.join(folder, `${name}.csv`);
      try {
        tables.push((await readItemList(file, { ...options, onEvent: undefined })).table);
      } catch (error) {
        if (!(error instanceof SonorantError)) throw error;
        warn(
          options,
          `${file} cannot be read, so codes may differ from those of other splits. ${error.problem}`,
        );
      }
    }
    return tables;
  }

  async function columns(name: string): Promise<TextColumn[]> {
    const own = namedColumn(table, name);
    if (!record && HELD_OUT_NAME.test(path.basename(path.resolve(source)))) {
      warn(
        options,
        `The codes of "${own.name}" come from ${source} alone, and may differ from those of training. ` +
          'Pass `saveVocabularies` in training, and name the saved files here.',
      );
    }
    return [own, ...(await (splits ??= readSplits())).flatMap((split) => findColumn(split, own.name) ?? [])];
  }

  async function labels(column: string): Promise<LabelVocabulary> {
    const own = namedColumn(table, column);
    const file = path.join(folder, 'labels.json');
    const mayApply = record ? (record.result.classColumn ?? 'label') === own.name : places.length > 0;
    const saved = mayApply ? savedLabels(file, record !== undefined) : undefined;
    const known = new Set(['', ...(saved?.labels ?? [])]);
    if (saved && categoriesOf(own).names.every((label) => known.has(label))) {
      return { labels: saved.labels.filter(Boolean) };
    }
    if (saved && record) {
      warn(
        options,
        `${file} lacks classes of ${source}, so the codes differ from its. To use it, pass \`vocabularies\`.`,
      );
    }
    return fitLabelVocabulary(
      (await columns(column)).flatMap((texts) => categoriesOf(texts).names).filter(Boolean),
    );
  }

  return { columns, labels };
}
