import { SonorantError } from '../core/errors.js';
import { textAt, type TextColumn } from '../core/text/table.js';
import { indexTexts } from '../core/text/text-index.js';

/** Finds an id's row, or -1. Refuses an id that appears twice, naming `where`. */
export function idLookup(ids: TextColumn, where: string): (id: string) => number {
  if (ids.offsets.some((offset, row) => row > 0 && offset < ids.offsets[row - 1])) {
    throw new SonorantError('bad-file', { where, problem: 'The ids are damaged.', remedy: 'Make it again.' });
  }
  const index = indexTexts(ids);
  const repeat = index.firstRows.findIndex((first, row) => first !== row);
  if (repeat < 0) return (id) => index.rowOf(id);
  throw new SonorantError('bad-data', {
    where,
    problem: `Items ${index.firstRows[repeat] + 1} and ${repeat + 1} both have the id "${textAt(ids, repeat)}".`,
    remedy: 'Give each item an id of its own.',
  });
}
