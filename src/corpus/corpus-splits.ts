import { categoriesOf, findColumn, rowsByCategory } from '../core/text/table.js';
import { counted } from '../core/text/text.js';
import { note, warn, type WorkOptions } from '../core/work/work.js';
import { selectUtterances, type Corpus } from './corpus.js';

/** A corpus for each value of the `split` column, which the layouts of public corpora fill. */
export function splitsOf(corpus: Corpus, work: WorkOptions): Corpus[] {
  const column = findColumn(corpus.table, 'split');
  if (!column) return [corpus];
  const { names } = categoriesOf(column);
  const rows = rowsByCategory(categoriesOf(column));
  note(work, `${corpus.source}: its splits are ${names.filter(Boolean).join(', ')}.`);
  if (names[0] === '')
    warn(work, `${corpus.source}: left out ${counted(rows[0].length, 'utterance')} of no split.`);
  return rows.filter((_, code) => names[code] !== '').map((own) => selectUtterances(corpus, own));
}
