import { SonorantError } from '../../core/errors.js';
import { createSha256, fingerprint, hexDigest } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { categoriesOf, findColumn, selectRows, type Table } from '../../core/text/table.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { type Corpus } from '../../corpus/corpus.js';
import { writeTogether } from '../../corpus/writers/output-set.js';
import type { StoreSubset } from '../../em/frame-source.js';
import type { Store } from '../../store/store.js';
import { encodeLabelVocabulary, fitLabelVocabulary } from '../items/label-vocabulary.js';
import { describeSplits } from './describe-split.js';
import { chooseRows, divideRows, type SplitSettings } from './split-settings.js';
import { classColumn } from './split.js';
import { splitInput } from './split-input.js';
import { contentWarnings, coverageWarnings } from './split-warnings.js';
import {
  encodeSplitRecord,
  intactFiles,
  readSplitRecord,
  SPLIT_RECORD,
  type SplitCorpusResult,
} from './split-record.js';

/** Give at most one of `ratios`, `folds` and `overfit`. */
export interface SplitCorpusOptions extends SplitSettings, WorkOptions {
  /** Whether to read the audio or features, for each split's hours and to warn of copies in two splits. Default true. */
  readonly audio?: boolean;
}

function settingsOf(options: SplitSettings): SplitSettings {
  const { ratios, folds, overfit, largest, balance, group, stratify } = options;
  const { keepRecordings = true, shuffle = true, seed = 0 } = options;
  return { ratios, folds, overfit, largest, balance, group, keepRecordings, stratify, shuffle, seed };
}

function refuseOwnInput({ source }: Corpus, folder: string, names: readonly string[]): void {
  const real = (path: string): string | undefined => files().stat(path) && files().realPath(path);
  const input = real(source);
  if (!input || !names.some((name) => real(files().path.join(folder, name)) === input)) return;
  const problem = 'The splits would replace the manifest that they come from.';
  throw new SonorantError('conflict', { where: source, problem, remedy: 'Choose another output folder.' });
}

function vocabularyFile(table: Table, settings: SplitSettings): [string, Uint8Array[]][] {
  const column = classColumn(table, settings) ?? findColumn(table, 'label');
  if (!column) return [];
  return [['labels.json', [encodeLabelVocabulary(fitLabelVocabulary(categoriesOf(column).names))]]];
}

/**
 * Splits a corpus or store and saves the splits in `folder` as CSV manifests with every column, beside `labels.json`
 * and `split.json`. They are reused for as long as the corpus, the settings and the files are unchanged.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { splitCorpus } from 'sonorant/data';
 *
 * // Writes splits/train.csv, dev.csv and test.csv, with no speaker in two of them.
 * await splitCorpus(await readCorpus('corpus.csv'), 'splits', { ratios: [0.7, 0.2, 0.1], group: 'speaker' });
 * ```
 */
export async function splitCorpus(
  data: Corpus | Store | StoreSubset,
  folder: string,
  options: SplitCorpusOptions = {},
): Promise<SplitCorpusResult> {
  const { path } = files();
  const settings = settingsOf(options);
  const input = splitInput(data, options);
  const { table } = input.list;
  const chosen = chooseRows(table, settings);
  const kept = selectRows(table, chosen);
  const divisions = divideRows(kept, settings);
  const parts = new Map(divisions.flatMap((division) => [...division]));
  refuseOwnInput(
    input.list,
    folder,
    Array.from(parts.keys(), (name) => `${name}.csv`),
  );

  const { audio = true } = options;
  const identity = fingerprint([
    table,
    input.placeFrom(folder),
    settings,
    audio && (await input.keys(chosen)),
  ]);
  const before = readSplitRecord(folder);
  const intact = before ? intactFiles(folder, before) : [];
  if (before?.fingerprint === identity && intact.length === Object.keys(before.checksums).length) {
    before.result.warnings.forEach((message) => warn(options, message));
    return { reused: true, ...before.result };
  }

  const measured = audio ? await input.measure(chosen) : undefined;
  const { classes, splits } = describeSplits(kept, parts, settings, measured?.seconds);
  const used = settings.overfit ? splits[0].utterances : kept.length;
  const result = {
    splits,
    classColumn: classColumn(kept, settings)?.name,
    classes,
    leftOut: table.length - used,
    warnings: [
      ...coverageWarnings(splits, classes),
      ...(measured ? contentWarnings(kept, input.contents, measured, settings.overfit ? [] : divisions) : []),
    ],
  };

  const checksums: Record<string, string> = {};
  function* summed(name: string, chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
    const hasher = createSha256();
    for (const chunk of chunks) {
      hasher.update(chunk);
      yield chunk;
    }
    checksums[name] = hexDigest(hasher);
  }
  function* contents(): Generator<[string, Iterable<Uint8Array>]> {
    for (const [name, rows] of parts) {
      const manifest = input.encode(
        rows.map((row) => chosen[row]),
        path.dirname(path.join(folder, name)),
      );
      yield [`${name}.csv`, summed(`${name}.csv`, manifest)];
    }
    for (const [name, chunks] of vocabularyFile(kept, settings)) yield [name, summed(name, chunks)];
    const ofStore = input.contents === 'features' || undefined;
    yield [
      SPLIT_RECORD,
      [encodeSplitRecord({ fingerprint: identity, settings, ofStore, checksums, result })],
    ];
  }
  writeTogether(folder, contents());
  for (const name of intact.filter((old) => !(old in checksums))) files().remove(path.join(folder, name));
  if (before)
    note(options, `Replaced the splits in ${folder}: the corpus, the settings or a file had changed.`);
  if (settings.group === undefined && !settings.overfit && splits[0].speakers > 1) {
    note(options, 'Speakers were not kept apart. To test on unheard speakers, pass `group: "speaker"`.');
  }
  result.warnings.forEach((message) => warn(options, message));
  return { reused: false, ...result };
}
