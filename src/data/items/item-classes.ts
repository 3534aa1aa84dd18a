import { SonorantError } from '../../core/errors.js';
import { categoriesOf, type Categories, type TextColumn } from '../../core/text/table.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { unknownFrameLabels } from './frame-columns.js';
import { TIME, type Items } from './items.js';

type ClassedItems = Pick<Items, 'table' | 'idAt'> & Partial<Pick<Items, 'arrays'>>;

function columnFor(items: ClassedItems, name: string): TextColumn {
  const table = items.table();
  try {
    return namedColumn(table, name);
  } catch (error) {
    const array = items.arrays?.[name];
    if (!array?.label) throw error;
    if (array.shape[0] !== TIME) throw unknownFrameLabels(name);
    const problem = `"${name}" labels each frame, and these items are whole sequences.`;
    throw new SonorantError('bad-option', { problem, remedy: 'Take single frames first.' });
  }
}

/** The classes in a column that every item must have a value in. Among single frames, the gaps are a class too. */
export function itemClasses(items: ClassedItems, column: string): Categories {
  const array = items.arrays?.[column];
  const classes = categoriesOf(columnFor(items, column));
  if (classes.names[0] !== '' || array?.vocabulary?.labels.includes('')) return classes;
  throw new SonorantError('bad-data', {
    where: `item ${items.idAt(classes.codes.indexOf(0))}`,
    problem: `It has no ${column}.`,
    remedy: 'Fill in the column, or leave the item out.',
  });
}
