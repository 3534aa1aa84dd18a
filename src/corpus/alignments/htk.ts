// HTK label files and master label files: `start end label [score] [label [score]]…`, in units of 100 ns.
import { numberedLines, type TextSource } from '../../core/io/text-file.js';
import { counted, decodeUtf8 } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { badManifest } from '../listing/listing.js';
import { withoutExtension } from '../listing/path-pattern.js';
import { withSlashes } from '../listing/settle-paths.js';
import { parseDecimal } from '../listing/settle-times.js';
import { checkedInterval, inOrder, type Alignment, type Interval, type Tier } from './alignment.js';

interface Line {
  readonly line: number;
  readonly text: string;
}

const UNITS_A_SECOND = 1e7;
/** State, phone and word are the most that HTK itself writes. */
const MOST_LEVELS = 8;
/** `l-a+r` as HTK writes a triphone, or `ll^l-a+r=rr@…` as HTS writes full context, with `[2]` for a state. */
const IN_CONTEXT = /^[^-+]+-([^-+]+)\+[^-+]/;
const STATE = /\[(\d+)\]$/;

/** HTK may quote a name, and writes bytes beyond ASCII in octal. */
function unescapeName(name: string): string {
  const bare = /^(["']).+\1$/.test(name) ? name.slice(1, -1) : name;
  return bare.replace(/(?:\\[0-3][0-7]{2})+|\\(["'\\])/g, (escapes, character?: string) => {
    const octal = escapes.split('\\').slice(1);
    return character ?? decodeUtf8(Uint8Array.from(octal, (digits) => parseInt(digits, 8)));
  });
}

/** The phones of labels that carry context, with the states of one phone joined. */
function centrePhones(intervals: readonly Interval[]): Interval[] {
  const phones: Interval[] = [];
  let lastState = Infinity;
  for (const { start, end, label } of intervals) {
    const state = Number(STATE.exec(label)?.[1] ?? NaN);
    const continued = state > lastState ? phones.pop() : undefined;
    phones.push({
      start: continued?.start ?? start,
      end,
      label: IN_CONTEXT.exec(label)?.[1] ?? label.replace(STATE, ''),
    });
    lastState = state;
  }
  return phones;
}

function tiersOf(lines: readonly Line[], file: string, work: WorkOptions): Tier[] {
  const others = lines.findIndex(({ text }) => text === '///');
  if (others >= 0)
    warn(work, `${file}: left out ${counted(lines.length - others - 1, 'line')} of later alternatives.`);
  const rows = lines.slice(0, others < 0 ? undefined : others).map(({ line, text }) => {
    const [start, end, ...names] = text.split(/\s+/);
    const times = [parseDecimal(start), parseDecimal(end ?? '')];
    if (names.length > 0 && !times.some(Number.isNaN))
      return { line, times, names, fractional: (start + end).includes('.') };
    const remedy = 'Write: start, end and label, with times in units of 100 ns.';
    throw badManifest(`${file}, line ${line}`, `"${text.slice(0, 80)}" is not a timed label.`, remedy);
  });
  // Audacity and WaveSurfer write the same layout in seconds, and let a label hold spaces.
  const inSeconds = rows.some(({ fractional }) => fractional) && rows.every(({ times }) => times[1] < 1e5);
  const levels: Interval[][] = [[]];
  for (const { line, times, names } of rows) {
    const [start, end] = times.map((time) => (inSeconds ? time : time / UNITS_A_SECOND));
    const isScore = (name: string, i: number): boolean =>
      i > 0 && /[.-]/.test(name) && !Number.isNaN(parseDecimal(name));
    const labels = inSeconds
      ? [names.join(' ')]
      : names.filter((name, i) => !isScore(name, i)).map(unescapeName);
    for (let level = 0; level < Math.min(Math.max(levels.length, labels.length), MOST_LEVELS); level++) {
      // A label of a higher level, such as a word, lasts until the next one.
      const open = level < labels.length ? undefined : levels[level].pop();
      const interval = checkedInterval(
        open?.start ?? start,
        end,
        open?.label ?? labels[level],
        () => `${file}, line ${line}`,
      );
      (levels[level] ??= []).push(interval);
    }
  }
  const tiers = levels.map((intervals, level) => ({
    name: `level ${level + 1}`,
    intervals: inOrder(intervals),
  }));
  if (levels[0].some(({ label }) => IN_CONTEXT.test(label)))
    tiers.push({ name: 'phones', intervals: centrePhones(levels[0]) });
  return tiers.length === 1 ? [{ ...tiers[0], name: '' }] : tiers;
}

/** The tiers of a label file. */
export function parseHtkLabels(source: TextSource, work: WorkOptions): Tier[] {
  return tiersOf([...numberedLines(source)], source.name, work);
}

/** The alignments of a master label file: each is a quoted name, its labels and a full stop. */
export function parseMlf(source: TextSource, work: WorkOptions): Alignment[] {
  const alignments: Alignment[] = [];
  let open: { name: string; line: number; lines: Line[] } | undefined;
  for (const { line, text } of numberedLines(source)) {
    if (open && text === '.') {
      alignments.push({
        name: open.name,
        source: source.name,
        tiers: tiersOf(open.lines, source.name, work),
      });
      open = undefined;
    } else if (open) open.lines.push({ line, text });
    else if (/\s[-=]>\s/.test(text)) {
      throw badManifest(
        `${source.name}, line ${line}`,
        'This entry points to a folder of labels.',
        'Name that folder.',
      );
    } else if (text !== '#!MLF!#') {
      open = {
        name: withoutExtension(withSlashes(unescapeName(text))).replace(/^\*?\//, ''),
        line,
        lines: [],
      };
    }
  }
  if (!open) return alignments;
  const problem = `The labels of "${open.name.slice(0, 80)}" do not end with a full stop.`;
  throw badManifest(`${source.name}, line ${open.line}`, problem, 'The file was cut short: replace it.');
}
