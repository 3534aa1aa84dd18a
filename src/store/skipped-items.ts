import { errorFromPlain, SonorantError, type PlainError } from '../core/errors.js';
import { indexRange } from '../core/random.js';
import { selectRows, type Table } from '../core/text/table.js';
import { counted, formatCount } from '../core/text/text.js';
import { warn, type WorkOptions } from '../core/work/work.js';

export interface FailedItem {
  readonly index: number;
  readonly id: string;
  readonly error: SonorantError;
}

const MOST_LISTED = 20;

export function failedItem(index: number, id: string, error: PlainError): FailedItem {
  return { index, id, error: errorFromPlain(error) as SonorantError };
}

/** Items made from one file, such as its augmented copies, fail with one message. */
function distinctMessages(failed: readonly FailedItem[]): string[] {
  return [...new Set(failed.map(({ error }) => error.message))];
}

/** One error for all the items that failed, so that they can all be fixed at once. */
export function failureOf(failed: readonly FailedItem[], total: number, canSkip: boolean): SonorantError {
  const { code, where, problem, remedy } = failed[0].error;
  const offersSkip = canSkip && failed.length < total;
  const messages = distinctMessages(failed);
  if (messages.length === 1) {
    return new SonorantError(code, {
      where,
      problem,
      remedy: offersSkip ? `${remedy} Or pass \`skipBad\` to leave it out.` : remedy,
    });
  }
  const lines = messages.slice(0, MOST_LISTED).map((message) => `  ${message}\n`);
  const rest =
    messages.length > MOST_LISTED ? `  … and ${formatCount(messages.length - MOST_LISTED)} more.\n` : '';
  return new SonorantError(code, {
    problem: `${formatCount(failed.length)} of ${counted(total, 'item')} cannot be used:\n${lines.join('')}${rest}`,
    remedy: `Replace or remove them${offersSkip ? ', or pass `skipBad`' : ''}. Finished work is kept.`,
  });
}

/** Reports the items, and returns the table without them and the provenance with a record of them. */
export function leaveOut(
  failed: readonly FailedItem[],
  { table, provenance }: { readonly table: Table; readonly provenance: object },
  work: WorkOptions,
): [Table, object] {
  if (failed.length === 0) return [table, provenance];
  for (const message of distinctMessages(failed).slice(0, MOST_LISTED)) warn(work, `Skipped ${message}`);
  warn(work, `Skipped ${formatCount(failed.length)} of ${counted(table.length, 'item')}.`);
  const left = new Set(failed.map(({ index }) => index));
  const kept = indexRange(table.length).filter((index) => !left.has(index));
  // The error's place is left out of the store, since it may be an absolute path.
  const skipped = failed.map(({ id, error }) => ({ id, problem: error.problem }));
  return [selectRows(table, kept), { ...provenance, skipped }];
}
