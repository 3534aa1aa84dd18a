import { SonorantError } from '../../core/errors.js';
import { findColumn, withColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { warn } from '../../core/work/work.js';
import { cellAt, selectUtterances, type Corpus } from '../corpus.js';
import { computeColumn } from '../listing/listing.js';
import { formatSeconds } from '../listing/settle-times.js';
import { alignRows, type AlignRowsOptions } from './align-rows.js';
import type { Alignment } from './alignment.js';

export interface SegmentCorpusOptions extends AlignRowsOptions {
  /** Labels to leave out, such as `sil`. Unlabelled intervals always are. */
  readonly skipLabels?: readonly string[];
}

/** These describe the whole utterance, so they would be wrong for a part of it. */
const WHOLE_ONLY = /^(text|raw_text|duration)$/i;

/**
 * A corpus with a row for each labelled interval, such as each word. A row has its `label`, `start` and
 * `end`, the id of its `utterance`, and that utterance's other columns.
 */
export function segmentCorpus(
  corpus: Corpus,
  alignments: readonly Alignment[],
  options: SegmentCorpusOptions = {},
): Corpus {
  const skipped = new Set(['', ...(options.skipLabels ?? [])]);
  const labelled = alignRows(corpus.table, alignments, options).flatMap((intervals, row) =>
    intervals.flatMap((interval, index) =>
      skipped.has(interval.label) ? [] : [{ ...interval, row, index }],
    ),
  );
  const segments = labelled.filter(({ start, end }) => end - Math.max(start, 0) > 1e-6);
  if (segments.length === 0) {
    const problem = 'The tier holds no labelled interval.';
    throw new SonorantError('bad-data', { where: corpus.source, problem, remedy: 'Choose another tier.' });
  }
  if (segments.length < labelled.length) {
    warn(options, `Left out ${counted(labelled.length - segments.length, 'label')} with no duration.`);
  }

  const { table } = corpus;
  const kept = { length: table.length, columns: table.columns.filter(({ name }) => !WHOLE_ONLY.test(name)) };
  const parents = selectUtterances(
    { ...corpus, table: kept },
    segments.map(({ row }) => row),
  );
  const parent = (name: string, i: number): string => cellAt(table, name, segments[i].row);
  const time = (i: number, seconds: number): string =>
    formatSeconds(Number(parent('start', i)) + Math.max(seconds, 0));
  const cells: Record<string, (i: number) => string> = {
    id: (i) => `${parent('id', i)}-${String(segments[i].index).padStart(4, '0')}`,
    label: (i) => segments[i].label,
    start: (i) => time(i, segments[i].start),
    end: (i) => time(i, segments[i].end),
    utterance: (i) => parent('id', i),
    ...(findColumn(table, 'label') && { utterance_label: (i: number) => parent('label', i) }),
  };
  const columns = Object.entries(cells).map(([name, cellOf]) => computeColumn(name, segments.length, cellOf));
  return { ...parents, table: columns.reduce(withColumn, parents.table) };
}
