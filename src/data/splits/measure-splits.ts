import { selectRows } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import type { WorkOptions } from '../../core/work/work.js';
import { cellAt, type Corpus } from '../../corpus/corpus.js';
import { sharedValues } from './shared-values.js';
import type { Division } from './split-settings.js';
import { inspectCorpus } from '../../corpus/audit/inspect-corpus.js';

/** Each utterance's length, with warnings of unreadable audio and of copies that a division separates. */
export async function measureSplits(
  corpus: Corpus,
  divisions: readonly Division[],
  work: WorkOptions,
): Promise<{ seconds: Float64Array; warnings: string[] }> {
  const { seconds, digests } = await inspectCorpus(corpus, work);
  const idAt = (row: number): string => `"${cellAt(corpus.table, 'id', row)}"`;
  const warnings: string[] = [];
  const unreadable = seconds.filter(Number.isNaN).length;
  if (unreadable > 0) {
    warnings.push(
      `${counted(unreadable, 'utterance')}, such as ${idAt(seconds.findIndex(Number.isNaN))}, could not be read and ` +
        'added nothing to the hours. `auditCorpus` says why.',
    );
  }
  for (const division of divisions) {
    const names = [...division.keys()];
    const sides = Array.from(division.values(), (rows) => rows.filter((row) => !Number.isNaN(seconds[row])));
    const columns = sides.map(
      (rows) => selectRows({ length: seconds.length, columns: [digests] }, rows).columns[0],
    );
    const { count, values } = sharedValues(columns, 1);
    if (count === 0) continue;
    const example = values[0]
      .map(({ side, row }) => `${idAt(sides[side][row])} in ${names[side]}`)
      .join(' and ');
    warnings.push(
      `Identical audio is in more than one split (${counted(count, 'case')}), such as ${example}. Remove the copies.`,
    );
  }
  return { seconds, warnings };
}
