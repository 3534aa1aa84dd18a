import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { columnOf, findColumn, textAt, withColumn, type Table } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { counted, formatCount, listSome } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { namedColumn } from '../csv/column-names.js';
import { computeColumn } from '../listing/listing.js';
import { joinOrder, type JoinOrder, type JoinOrderOptions } from './join-order.js';

export interface JoinOptions extends JoinOrderOptions, Pick<WorkOptions, 'onEvent'> {
  /** What the column `joined_from` and any prefixes call each input. By default its file's name. */
  readonly names?: readonly string[];
  /** Columns whose values get their input's name and a dash in front, such as `['id', 'speaker']`. */
  readonly prefix?: readonly string[];
}

export interface JoinInput {
  readonly source: string;
  readonly table: Table;
}

export interface JoinedTable extends JoinOrder {
  readonly table: Table;
  readonly names: readonly string[];
}

const MOST_INPUTS = 1000;

export function checkInputCount(count: number): void {
  if (count >= 2 && count <= MOST_INPUTS) return;
  const remedy = `Give from 2 to ${formatCount(MOST_INPUTS)}.`;
  throw new SonorantError('bad-option', {
    problem: `A join of ${counted(count, 'input')} was asked for.`,
    remedy,
  });
}

function namesOf(given: readonly JoinInput[], { names }: JoinOptions): readonly string[] {
  if (!names) {
    const { path } = files();
    const stems = given.map(({ source }) =>
      path
        .basename(path.resolve(source))
        .replace(/(\.[a-z]+)+$/i, '')
        .replace(/\s+/g, '_'),
    );
    return new Set(stems).size === stems.length ? stems : stems.map((stem, i) => `${stem}${i + 1}`);
  }
  if (names.length === given.length && new Set(names.filter(Boolean)).size === given.length) return names;
  throw new SonorantError('bad-option', {
    problem: `\`names\` does not tell the ${counted(given.length, 'input')} apart.`,
    remedy: 'Give each a name of its own.',
  });
}

/** An input with no augmented copies, among others with some, holds only originals. */
function withCopyColumns(table: Table): Table {
  if (findColumn(table, 'original') || findColumn(table, 'copy')) return table;
  const originals = { ...columnOf(table, 'id'), name: 'original' };
  return [originals, computeColumn('copy', table.length, () => '0')].reduce(withColumn, table);
}

/** The rows at which a value of this column first turns up in a second input, each with its earlier row. */
function sharedRows({ table, inputs }: JoinedTable, name: string): [earlier: number, row: number][] {
  const column = findColumn(table, name);
  const found = new Map<number, number>();
  if (!column) return [];
  indexTexts(column).firstRows.forEach((first, row) => {
    if (inputs[first] !== inputs[row] && !found.has(first) && textAt(column, row) !== '')
      found.set(first, row);
  });
  return [...found];
}

function checkSharedValues(joined: JoinedTable, given: readonly JoinInput[], options: JoinOptions): void {
  const describe = (name: string, shared: [number, number][]): string =>
    `${counted(shared.length, name)} in more than one input, such as "${textAt(columnOf(joined.table, name), shared[0][0])}" ` +
    `in ${shared[0].map((row) => given[joined.inputs[row]].source).join(' and ')}.`;
  const [ids, speakers] = ['id', 'speaker'].map((name) => sharedRows(joined, name));
  if (ids.length > 0) {
    throw new SonorantError('bad-data', {
      problem: `Found ${describe('id', ids)}`,
      remedy: 'If they are different items, pass `prefix: "id"`. Otherwise remove the repeats.',
    });
  }
  if (speakers.length > 0)
    warn(
      options,
      `Found ${describe('speaker', speakers)} If they are different people, add speaker to \`prefix\`.`,
    );
}

/**
 * One table with every column of the inputs, and `joined_from`. With weights it also has `mix_weight`: drawing by
 * that column gives the inputs their proportions, however many items each has.
 */
export function joinTables(given: readonly JoinInput[], options: JoinOptions): JoinedTable {
  checkInputCount(given.length);
  const names = namesOf(given, options);
  const hasCopies = given.some(({ table }) => findColumn(table, 'original') && findColumn(table, 'copy'));
  const tables = given.map(({ table }) => (hasCopies ? withCopyColumns(table) : table));
  const { inputs, rows } = joinOrder(tables, options);
  const all = [
    ...new Map(tables.flatMap(({ columns }) => columns.map((column) => [column.name, column]))).values(),
  ];
  const prefixed = new Set(
    [options.prefix ?? []].flat().map((name) => namedColumn({ length: 0, columns: all }, name).name),
  );
  if (hasCopies && prefixed.has('id')) prefixed.add('original');

  const ours = ['joined_from', 'mix_weight'];
  const columns = all
    .filter(({ name }) => !ours.includes(name))
    .map(({ name }) => {
      const own = tables.map((table) => findColumn(table, name));
      const lacking = given.filter((_, input) => !own[input]).map(({ source }) => source);
      if (lacking.length > 0)
        note(options, `The column "${name}" is empty for the items of ${listSome(lacking)}.`);
      return computeColumn(name, rows.length, (at) => {
        const column = own[inputs[at]];
        const cell = column ? textAt(column, rows[at]) : '';
        return cell && prefixed.has(name) ? `${names[inputs[at]]}-${cell}` : cell;
      });
    });
  const counts = given.map(() => 0);
  for (const input of inputs) counts[input]++;
  const { weights } = options;
  columns.push(computeColumn('joined_from', rows.length, (at) => names[inputs[at]]));
  if (weights)
    columns.push(
      computeColumn('mix_weight', rows.length, (at) => String(weights[inputs[at]] / counts[inputs[at]])),
    );

  const joined = { table: { length: rows.length, columns }, names, inputs, rows };
  checkSharedValues(joined, given, options);
  given.forEach(({ source, table: { length } }, input) => {
    if (counts[input] === length) return;
    warn(
      options,
      `Left out ${formatCount(length - counts[input])} of the ${counted(length, 'item')} of ${source}, to keep the proportions.`,
    );
  });
  return joined;
}
