import { SonorantError } from '../../core/errors.js';
import { listSome } from '../../core/text/text.js';

/** A labelled stretch of time in seconds, the end excluded. A point has equal `start` and `end`. */
export interface Interval {
  readonly start: number;
  readonly end: number;
  readonly label: string;
}

/** One level of an alignment, such as words or phones. */
export interface Tier {
  /** '' where the format names none. Names may repeat. */
  readonly name: string;
  /** From 0, where a CTM file tells channels apart. */
  readonly channel?: number;
  /** In order of their starts. They may leave gaps. */
  readonly intervals: readonly Interval[];
}

/** The alignment of one recording or utterance. */
export interface Alignment {
  /** What it aligns: the name given in a CTM or MLF file, or else the file's own, without its extension. */
  readonly name: string;
  /** The file that it came from. */
  readonly source: string;
  readonly tiers: readonly Tier[];
}

/** An interval whose times are checked. `where` is only called to report them. */
export function checkedInterval(start: number, end: number, label: string, where: () => string): Interval {
  if (end >= start) return { start, end, label };
  throw new SonorantError('bad-file', {
    where: where(),
    problem: `"${label}" ends at ${end} s, before its start at ${start} s.`,
    remedy: 'Correct the times.',
  });
}

export function inOrder(intervals: Interval[]): Interval[] {
  return intervals.sort((a, b) => a.start - b.start);
}

const singular = (name: string): string => name.toLowerCase().replace(/s$/, '');

/**
 * The tier of this name (in any case, singular or plural) or number (from 1, as in Praat). If an alignment has
 * one tier, no name is needed, and if that tier is unnamed it matches any name.
 */
export function tierOf({ source, tiers }: Alignment, tier?: string | number, channel?: number): Tier {
  const tests: ((candidate: Tier, index: number) => boolean)[] = [
    ({ name }) => name === tier,
    ({ name }) => singular(name) === singular(String(tier)),
    (_, index) => String(index + 1) === String(tier),
    (candidate) => channel !== undefined && candidate.channel === channel,
    ({ name }) => tiers.length === 1 && (tier === undefined || name === ''),
  ];
  const found = tests.map((test) => tiers.filter(test)).find((matches) => matches.length > 0) ?? [];
  if (found.length === 1) return found[0];
  const asked =
    found.length > 1 ? `${found.length} tiers are called "${tier}".` : `There is no tier "${tier}".`;
  const choices = tiers.map(({ name }, index) => `${index + 1} "${name}"`);
  throw new SonorantError('bad-option', {
    where: source,
    problem: tier === undefined ? `There are ${tiers.length} tiers.` : asked,
    remedy: `Choose a tier by name or number: ${listSome(choices, 12) || 'there are none'}.`,
  });
}
