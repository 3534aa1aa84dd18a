// Finds the utterances and speakers that a trial list names in a corpus.
import { SonorantError } from '../../core/errors.js';
import { indexTexts } from '../../core/text/text-index.js';
import { categoriesOf, columnOf, findColumn, rowsByCategory, textAt } from '../../core/text/table.js';
import { formatCount, listSome } from '../../core/text/text.js';
import { cellAt, type Corpus } from '../../corpus/corpus.js';
import { withoutExtension } from '../../corpus/listing/path-pattern.js';
import { cellsOf } from './trial-layout.js';
import { scoreFileName } from './write-scores.js';

/** What a name becomes when it is written to a score file and read again. */
export function nameAsRead(name: string): string {
  return cellsOf(scoreFileName(name.normalize()), '\t')[0] ?? '';
}

const asPath = (name: string): string =>
  name
    .normalize()
    .replaceAll('\\', '/')
    .replace(/^(\.\/)+/, '');

/** `/a/b`, `a/b` and `b`. */
function endingsOf(path: string): string[] {
  const endings = [path];
  for (let at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) endings.push(path.slice(at + 1));
  return endings;
}

/** The names that a list may use for a row, in groups from the most specific to the least. */
function aliasesOf(corpus: Corpus, row: number): string[][] {
  const id = cellAt(corpus.table, 'id', row);
  const path = asPath(cellAt(corpus.table, 'path', row));
  const endings = endingsOf(/^([a-z]:)?\//i.test(path) ? path : `${asPath(corpus.root)}/${path}`);
  const stems = endings.map(withoutExtension);
  // Kaldi's VoxCeleb recipe turns id10270/x6u/00001.wav into id10270-x6u-00001.
  const dashed = stems.map((stem) => stem.replaceAll('/', '-'));
  return [[asPath(nameAsRead(id)), path], endings, [...stems, ...dashed, asPath(id)]];
}

/**
 * The row of each name, or -1. A name is an id, or else the end of a path, whole folders at a time, under any
 * extension or none. One that suits two rows equally well is refused.
 */
export function findUtterances(corpus: Corpus, names: readonly string[]): Int32Array {
  const ids = columnOf(corpus.table, 'id');
  const byId = indexTexts(ids);
  const rows = Int32Array.from(names, (name) => byId.rowOf(name));
  // The names still sought, under each spelling, and how loose that spelling is.
  const sought = new Map<string, { name: number; looseness: number }[]>();
  names.forEach((text, name) => {
    if (rows[name] >= 0) return;
    const stem = withoutExtension(asPath(text));
    [asPath(text), stem, stem.replaceAll('/', '-')].forEach((spelling, step) => {
      const entries = sought.get(spelling) ?? [];
      entries.push({ name, looseness: 3 * step });
      sought.set(spelling, entries);
    });
  });
  if (sought.size === 0) return rows;

  const best = new Uint8Array(names.length).fill(255);
  const rivals = new Int32Array(names.length).fill(-1);
  for (let row = 0; row < corpus.table.length; row++) {
    aliasesOf(corpus, row).forEach((aliases, group) => {
      for (const { name, looseness } of aliases.flatMap((alias) => sought.get(alias) ?? [])) {
        const rank = looseness + group;
        if (rank < best[name]) [best[name], rows[name], rivals[name]] = [rank, row, -1];
        else if (rank === best[name] && rows[name] !== row) rivals[name] = row;
      }
    });
  }
  const unclear = rivals.findIndex((row) => row >= 0);
  if (unclear < 0) return rows;
  throw new SonorantError('bad-data', {
    where: corpus.source,
    problem: `"${names[unclear]}" could be "${textAt(ids, rows[unclear])}" or "${textAt(ids, rivals[unclear])}".`,
    remedy: 'Name it by its id, or by more of its path.',
  });
}

function refuseUnknown(corpus: Corpus, unknown: readonly string[], all: number, what: string): void {
  if (unknown.length === 0) return;
  throw new SonorantError('mismatch', {
    where: corpus.source,
    problem: `It lacks ${formatCount(unknown.length)} of the ${formatCount(all)} ${what} that the trials name: ${listSome(unknown, 3)}.`,
    remedy: `Give the corpus that the list was made for. Ids here look like "${cellAt(corpus.table, 'id', 0)}".`,
  });
}

/** The row of each of a trial list's `utterances`, named by id or by path. All must be there. */
export function utteranceRows(corpus: Corpus, utterances: readonly string[]): Uint32Array {
  const rows = findUtterances(corpus, utterances);
  refuseUnknown(
    corpus,
    utterances.filter((_, i) => rows[i] < 0),
    utterances.length,
    'utterances',
  );
  return new Uint32Array(rows);
}

/** The rows that enroll each of a trial list's `speakers`: all of that speaker's, or else the one so named. */
export function enrollmentRows(corpus: Corpus, speakers: readonly string[]): Uint32Array[] {
  const column = findColumn(corpus.table, 'speaker');
  const categories = column && categoriesOf(column);
  const groups = categories ? rowsByCategory(categories) : [];
  const rowsOf = new Map(categories?.names.map((name, code) => [nameAsRead(name), groups[code]]));
  const others = speakers.filter((name) => !rowsOf.has(name));
  const found = findUtterances(corpus, others);
  refuseUnknown(
    corpus,
    others.filter((_, i) => found[i] < 0),
    speakers.length,
    'speakers or recordings',
  );
  others.forEach((name, i) => rowsOf.set(name, Uint32Array.of(found[i])));
  return speakers.map((name) => rowsOf.get(name) as Uint32Array);
}
