import { SonorantError } from '../../core/errors.js';
import { createSha256, fingerprint, hexDigest } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { categoriesOf, findColumn, type Table } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { selectUtterances, type Corpus } from '../../corpus/corpus.js';
import { writeTogether } from '../../corpus/writers/output-set.js';
import { utteranceKeys } from '../../corpus/utterance-key.js';
import { encodeManifest } from '../../corpus/writers/write-manifest.js';
import { encodeLabelVocabulary, fitLabelVocabulary } from '../items/label-vocabulary.js';
import { describeSplits, type SplitSummary } from './describe-split.js';
import { chooseRows, divideRows, type SplitSettings } from './split-settings.js';
import { classColumn } from './split.js';
import { measureSplits } from './measure-splits.js';
import {
  encodeSplitRecord,
  intactFiles,
  readSplitRecord,
  SPLIT_RECORD,
  type SplitCorpusResult,
} from './split-record.js';

export interface SplitCorpusOptions extends SplitSettings, WorkOptions {
  /** Whether to decode the audio, for each split's hours and to warn of copies in two splits. Default true. */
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

function coverageWarnings(splits: readonly SplitSummary[], classes: number): string[] {
  return splits
    .filter((split) => split.utterances > 0 && split.classes < classes)
    .map(
      ({ name, classes: held, missingClasses }) =>
        `${name} lacks ${counted(classes - held, 'class', 'classes')}, such as ${missingClasses.slice(0, 5).join(', ')}.`,
    );
}

function vocabularyFile(table: Table, settings: SplitSettings): [string, Uint8Array[]][] {
  const column = classColumn(table, settings) ?? findColumn(table, 'label');
  if (!column) return [];
  return [['labels.json', [encodeLabelVocabulary(fitLabelVocabulary(categoriesOf(column).names))]]];
}

/**
 * Splits a corpus and saves the splits in `folder` as CSV manifests with every column, beside `labels.json`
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
  corpus: Corpus,
  folder: string,
  options: SplitCorpusOptions = {},
): Promise<SplitCorpusResult> {
  const { path } = files();
  const settings = settingsOf(options);
  const kept = selectUtterances(corpus, chooseRows(corpus.table, settings));
  const divisions = divideRows(kept.table, settings);
  const parts = new Map(divisions.flatMap((division) => [...division]));
  refuseOwnInput(
    corpus,
    folder,
    Array.from(parts.keys(), (name) => `${name}.csv`),
  );

  const { audio = true } = options;
  const place = path.relative(folder, corpus.root);
  const identity = fingerprint([
    corpus.table,
    place,
    settings,
    audio && (await utteranceKeys(kept, options)),
  ]);
  const before = readSplitRecord(folder);
  const intact = before ? intactFiles(folder, before) : [];
  if (before?.fingerprint === identity && intact.length === Object.keys(before.checksums).length) {
    before.result.warnings.forEach((message) => warn(options, message));
    return { reused: true, ...before.result };
  }

  const measured = audio ? await measureSplits(kept, settings.overfit ? [] : divisions, options) : undefined;
  const { classes, splits } = describeSplits(kept.table, parts, settings, measured?.seconds);
  const used = settings.overfit ? splits[0].utterances : kept.table.length;
  const result = {
    splits,
    classColumn: classColumn(kept.table, settings)?.name,
    classes,
    leftOut: corpus.table.length - used,
    warnings: [...coverageWarnings(splits, classes), ...(measured?.warnings ?? [])],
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
      const manifest = encodeManifest(selectUtterances(kept, rows), path.dirname(path.join(folder, name)));
      yield [`${name}.csv`, summed(`${name}.csv`, manifest)];
    }
    for (const [name, chunks] of vocabularyFile(kept.table, settings)) yield [name, summed(name, chunks)];
    yield [SPLIT_RECORD, [encodeSplitRecord({ fingerprint: identity, settings, checksums, result })]];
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
