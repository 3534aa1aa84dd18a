import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { columnTexts, withColumn } from '../../core/text/table.js';
import { cellAt, isCommand, type Corpus } from '../corpus.js';
import { computeColumn } from '../listing/listing.js';
import type { JoinOrder } from './join-order.js';
import { joinTables, type JoinOptions } from './join-tables.js';

type Origin = NonNullable<Corpus['origin']>;

/** A corpus has one value of each of these for all its rows. */
const READING_OPTIONS = ['timeAxis', 'npyRate', 'channel', 'salvage'] as const;

function refuseUnlike(name: string, first: Corpus, other: Corpus | undefined): void {
  if (!other) return;
  throw new SonorantError('mismatch', {
    problem: `${first.source} and ${other.source} were read with different values of \`${name}\`.`,
    remedy: 'Read both alike, or extract the features of each and join the stores.',
  });
}

/** Commands run only if every corpus that has any allowed them, in one folder. */
function commandFolderOf(corpora: readonly Corpus[]): string | undefined {
  const [first, ...others] = corpora.filter(({ table }) => columnTexts(table, 'path').some(isCommand));
  refuseUnlike(
    'allowCommands',
    first,
    others.find(({ commandFolder }) => commandFolder !== first.commandFolder),
  );
  return first?.commandFolder;
}

/** Errors still name a row by its own manifest. */
function originOf(corpora: readonly Corpus[], { inputs, rows }: JoinOrder): Origin {
  const origins = corpora.map(
    ({ origin, source, table }): Origin =>
      origin ?? {
        file: source,
        unit: 'file',
        numbers: new Uint32Array(table.length).map((_, row) => row + 1),
      },
  );
  const offsets = [0];
  const parts = origins.flatMap(({ file, unit, numbers, parts = [{ file, unit, before: 0 }] }, input) => {
    offsets.push(
      offsets[input] + numbers.reduce((most, number) => Math.max(most, number), parts.at(-1)?.before ?? 0),
    );
    return parts.map((part) => ({ ...part, before: part.before + offsets[input] }));
  });
  const numbers = rows.map((row, at) => offsets[inputs[at]] + origins[inputs[at]].numbers[row]);
  return { ...origins[0], numbers, parts };
}

/**
 * One corpus from several: one after another, or with `weights` interleaved. It has every column of each, and
 * `joined_from`. An id that two of them share is refused.
 */
export function joinCorpora(corpora: readonly Corpus[], options: JoinOptions = {}): Corpus {
  const [first] = corpora;
  for (const name of READING_OPTIONS)
    refuseUnlike(
      name,
      first,
      corpora.find((other) => (other[name] ?? false) !== (first[name] ?? false)),
    );
  const joined = joinTables(corpora, options);
  const { path } = files();
  // `..` leaves the real folder, so links are followed first.
  const roots = corpora.map(({ root }) => files().realPath(root));
  const paths = computeColumn('path', joined.table.length, (at) => {
    const input = joined.inputs[at];
    const cell = cellAt(corpora[input].table, 'path', joined.rows[at]);
    if (input === 0 || isCommand(cell) || path.isAbsolute(cell)) return cell;
    return path.relative(roots[0], path.resolve(roots[input], cell)).replaceAll(path.sep, '/');
  });
  const overruns = corpora.flatMap(({ maxOverrun }) => maxOverrun ?? []);
  return {
    ...first,
    source: corpora.map(({ source }) => source).join(' + '),
    kind: corpora.every(({ kind }) => kind === first.kind) ? first.kind : 'csv',
    root: roots[0],
    table: withColumn(joined.table, paths),
    origin: originOf(corpora, joined),
    commandFolder: commandFolderOf(corpora),
    maxOverrun: overruns.length > 0 ? Math.max(...overruns) : undefined,
  };
}
