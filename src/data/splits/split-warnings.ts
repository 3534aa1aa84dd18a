import { selectRows, type Table } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { cellAt } from '../../corpus/corpus.js';
import type { SplitSummary } from './describe-split.js';
import { sharedValues } from './shared-values.js';
import type { SplitInput, SplitMeasures } from './split-input.js';
import type { Division } from './split-settings.js';

export function coverageWarnings(splits: readonly SplitSummary[], classes: number): string[] {
  return splits
    .filter((split) => split.utterances > 0 && split.classes < classes)
    .map(
      ({ name, classes: held, missingClasses }) =>
        `${name} lacks ${counted(classes - held, 'class', 'classes')}, such as ${missingClasses.slice(0, 5).join(', ')}.`,
    );
}

/** Of unreadable audio, and of copies that a division separates. */
export function contentWarnings(
  table: Table,
  contents: SplitInput['contents'],
  { seconds, digests }: SplitMeasures,
  divisions: readonly Division[],
): string[] {
  const idAt = (row: number): string => `"${cellAt(table, 'id', row)}"`;
  const warnings: string[] = [];
  if (seconds?.some(Number.isNaN)) {
    const unreadable = counted(seconds.filter(Number.isNaN).length, 'utterance');
    warnings.push(
      `${unreadable}, such as ${idAt(seconds.findIndex(Number.isNaN))}, could not be read and ` +
        'added nothing to the hours. `auditCorpus` says why.',
    );
  }
  for (const division of divisions) {
    const names = [...division.keys()];
    const sides = Array.from(division.values(), (rows) =>
      rows.filter((row) => !Number.isNaN(seconds?.[row])),
    );
    const columns = sides.map(
      (rows) => selectRows({ length: table.length, columns: [digests] }, rows).columns[0],
    );
    const { count, values } = sharedValues(columns, 1);
    if (count === 0) continue;
    const example = values[0]
      .map(({ side, row }) => `${idAt(sides[side][row])} in ${names[side]}`)
      .join(' and ');
    warnings.push(
      `Identical ${contents} ${contents === 'audio' ? 'is' : 'are'} in more than one split ` +
        `(${counted(count, 'case')}), such as ${example}. Remove the copies.`,
    );
  }
  return warnings;
}
