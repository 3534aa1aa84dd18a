import { SonorantError } from '../core/errors.js';
import { categoriesOf, rowsByCategory, textAt, textColumn } from '../core/text/table.js';
import { counted } from '../core/text/text.js';
import { warn, type WorkOptions } from '../core/work/work.js';
import { namedColumn } from '../corpus/csv/column-names.js';
import type { Store } from '../store/store.js';

/** The column of a store that names each item's speaker, or a label for each item or row that is given. */
export type SpeakerLabels = string | ArrayLike<string | number>;

/** The items of a store, or the rows of a matrix, that a training was given. */
export interface LabelledItems {
  readonly store?: Store;
  readonly items: ArrayLike<number>;
}

function labelsOf({ store, items }: LabelledItems, speakers: SpeakerLabels): string[] {
  if (typeof speakers === 'string' && store) {
    const column = namedColumn(store.table, speakers, store.path);
    return Array.from(items, (item) => textAt(column, item));
  }
  if (typeof speakers !== 'string' && speakers.length === items.length)
    return Array.from(speakers, (label) => String(label ?? ''));
  throw new SonorantError('bad-option', {
    problem:
      typeof speakers === 'string'
        ? 'The data does not say who is speaking.'
        : `There are ${counted(speakers.length, 'speaker label')} for ${counted(items.length, 'row')}.`,
    remedy: 'Give `speakers`, with a label for each row.',
  });
}

/** Each speaker's items among the `usable`, speakers in order of name. Unlabelled ones are left out, with a warning. */
export function itemsBySpeaker(
  given: LabelledItems,
  speakers: SpeakerLabels = 'speaker',
  usable: (item: number) => boolean,
  work: WorkOptions,
): Uint32Array[] {
  const categories = categoriesOf(textColumn('speaker', labelsOf(given, speakers)));
  const groups = rowsByCategory(categories).map((rows) => rows.map((row) => given.items[row]).filter(usable));
  const unlabelled = categories.names[0] === '' ? (groups.shift()?.length ?? 0) : 0;
  if (unlabelled > 0) warn(work, `Left out ${counted(unlabelled, 'item')} with no speaker.`);
  return groups.filter((group) => group.length > 0);
}

/** Refuses to learn how one speaker's recordings differ, or how speakers do, from data that cannot show it. */
export function checkSpeakers(
  model: string,
  groups: readonly ArrayLike<number>[],
  leastSpeakers: number,
): void {
  if (groups.length < leastSpeakers) {
    throw new SonorantError('bad-data', {
      where: model,
      problem: `The data has ${counted(groups.length, 'speaker')}.`,
      remedy: `Give recordings of at least ${leastSpeakers}, labelled by speaker.`,
    });
  }
  if (groups.some((group) => group.length > 1)) return;
  throw new SonorantError('bad-data', {
    where: model,
    problem: "Every speaker has one recording, so nothing shows how one speaker's recordings differ.",
    remedy: 'Add recordings, cut each into segments, or use a model that needs no speaker labels.',
  });
}
