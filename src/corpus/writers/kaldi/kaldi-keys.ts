import { SonorantError } from '../../../core/errors.js';
import { indexRange } from '../../../core/random.js';
import { textAt, type Table, type TextColumn } from '../../../core/text/table.js';
import { indexTexts } from '../../../core/text/text-index.js';
import { counted } from '../../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../../core/work/work.js';
import { byteOrder } from '../../../store/formats/kaldi-order.js';
import { cellAt } from '../../corpus.js';
import { computeColumn } from '../../listing/listing.js';

/** The keys of a data directory's utterances and speakers, for each row, and the rows in Kaldi's order. */
export interface KaldiKeys {
  readonly ids: TextColumn;
  readonly speakers: TextColumn;
  readonly order: Uint32Array;
}

/**
 * What joins a speaker to an id, with '' for no prefix. `!` sorts before every other character, so it serves
 * where one speaker's name begins another's.
 */
export const JOINTS = ['', '-', '!'] as const;

const withoutSpaces = (table: Table, name: string, row: number): string =>
  cellAt(table, name, row).replace(/[\s\p{Cc}]/gu, '_');

const speakerKey = (table: Table, row: number): string =>
  withoutSpaces(table, 'speaker', row) || withoutSpaces(table, 'id', row);

export function utteranceKeysWith(table: Table, joint: string): TextColumn {
  const keyAt = (row: number): string =>
    (joint && speakerKey(table, row) + joint) + withoutSpaces(table, 'id', row);
  return computeColumn('id', table.length, keyAt);
}

/** Keys with no spaces. Kaldi needs utterances to sort in the order of their speakers. */
export function kaldiKeys(table: Table, whereIs: (row: number) => string, work: WorkOptions): KaldiKeys {
  const speakers = computeColumn('speaker', table.length, (row) => speakerKey(table, row));
  const bySpeaker = byteOrder(speakers);
  for (const joint of JOINTS) {
    const ids = utteranceKeysWith(table, joint);
    const order = indexRange(table.length).sort(byteOrder(ids));
    if (order.some((row, i) => i > 0 && bySpeaker(order[i - 1], row) > 0)) continue;
    const clash = indexTexts(ids).firstRows.findIndex((first, row) => first !== row);
    if (clash >= 0) {
      const problem = `Without its spaces, the id "${textAt(ids, clash)}" is a duplicate.`;
      throw new SonorantError('bad-data', { where: whereIs(clash), problem, remedy: 'Rename one.' });
    }
    if (joint)
      note(
        work,
        `Each id now starts with its speaker and "${joint}", so that both sort alike, as Kaldi needs.`,
      );
    const respelled = order.filter((row) =>
      ['id', 'speaker'].some((name) => withoutSpaces(table, name, row) !== cellAt(table, name, row)),
    );
    if (respelled.length > 0)
      warn(work, `Spaces became "_" in the id or speaker of ${counted(respelled.length, 'utterance')}.`);
    return { ids, speakers, order };
  }
  const problem = "The speakers' names cannot be put in Kaldi's order.";
  throw new SonorantError('bad-data', { problem, remedy: 'Take "!" out of them.' });
}
