import { SonorantError } from '../../core/errors.js';
import { counted, formatCount } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';

/** A recording that was left out, and why. */
export interface Skipped {
  readonly id: string;
  readonly where: string;
  readonly problem: string;
}

const MOST_LISTED = 20;

/** The bad files of all these corpora: refused in one error, or with `skipBad` reported and returned. */
export function settleSkipped(
  parts: readonly { readonly skipped: readonly Skipped[] }[],
  options: WorkOptions & { readonly skipBad?: boolean; readonly cache?: string },
): Skipped[] {
  const byPlace = new Map(
    parts.flatMap(({ skipped }) => skipped.map((item) => [`${item.where} ${item.id}`, item] as const)),
  );
  const skipped = [...byPlace.values()];
  if (skipped.length === 0) return skipped;
  const lines = skipped.slice(0, MOST_LISTED).map(({ where, problem }) => `\n  ${where}: ${problem}`);
  if (skipped.length > MOST_LISTED)
    lines.push(`\n  … and ${formatCount(skipped.length - MOST_LISTED)} more.`);
  const recordings = counted(skipped.length, 'recording');
  if (!options.skipBad) {
    throw new SonorantError('bad-data', {
      problem: `${recordings} cannot be used:${lines.join('')}\n`,
      remedy: `Mend or remove ${skipped.length > 1 ? 'them' : 'it'}, or pass \`skipBad\`. ${options.cache === undefined ? 'Nothing was changed.' : 'Finished work is kept.'}`,
    });
  }
  warn(options, `Skipped ${recordings}:${lines.join('')}`);
  return skipped;
}
