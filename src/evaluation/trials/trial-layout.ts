// Works out which cell of a line is which, in score files and trial lists as the usual tools write them.
import { counted } from '../../core/text/text.js';
import { unguardCell } from '../../corpus/csv/csv-guard.js';
import { plainName } from '../../corpus/csv/csv-reader.js';
import { splitRecord } from '../../corpus/csv/csv-records.js';

/** `truth` is the true speaker of the utterance. */
type Role = 'speaker' | 'utterance' | 'score' | 'label' | 'truth';

export type TrialFileKind = 'scores' | 'trials';

export interface Layout {
  readonly delimiter: string;
  /** Where each role is; -1 if nowhere. */
  readonly at: Readonly<Record<Role, number>>;
  /** How many cells a line may have. */
  readonly mostCells: number;
  /** The header's cells, if the roles came from one. */
  readonly header?: readonly string[];
}

/** In order of preference. A space stands for any run of white space. */
const DELIMITERS = ['\t', ';', ',', '|', ' '];

/** The column orders of files with no header, in order of preference. `...` admits further cells. */
const ORDERS: Readonly<Record<TrialFileKind, readonly string[]>> = {
  scores: [
    'speaker utterance score label',
    'speaker utterance label score',
    'label speaker utterance score',
    'speaker utterance score',
    'speaker utterance score ...',
    'score speaker utterance',
    'speaker truth utterance score',
    'score label',
    'label score',
  ],
  trials: [
    'speaker utterance label',
    'label speaker utterance',
    'speaker utterance label ...',
    'speaker utterance',
  ],
};

/** Headings as `plainName` gives them, in order of preference. */
const HEADINGS: Readonly<Record<Role, RegExp[]>> = {
  speaker: [
    /^(model|enroll?(ment|ed)?|claimed|(bio)?ref(erence)?)(speaker|subject)?(id|file|path|utt)?$/,
    /^(speaker|spk)(id)?$|^(utt(erance)?|file|path|wav|audio|id)1$/,
  ],
  utterance: [
    /^(test|probe|segment|utt(erance)?)(utt(erance)?|template)?(id|file|path|key)?$|^(utt(erance)?|file|path|wav|audio|id)2$/,
  ],
  score: [/^(scores?|llr|similarity)$/],
  label: [/^(label|key|(is)?target(type)?|same(speaker)?)$/],
  truth: [/^(true|real|actual|test|probe)(speaker|subject)(id)?$/],
};

const LABELS = new Map<string, number>([
  ...['target', 'tgt', '1', 'true', 'yes', 'same', 'genuine'].map((word) => [word, 1] as const),
  ...['nontarget', 'non-target', 'imp', 'impostor', 'imposter', '0', '-1', 'false', 'no', 'different'].map(
    (word) => [word, 0] as const,
  ),
]);

/** NaN and infinity count, so that they are refused by name instead of being taken for a title. */
const SCORE = /^[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?|nan|inf(inity)?)$/i;

/** 1 for a target trial, 0 for an impostor trial, and undefined for any other text. */
export function labelOf(cell: string): number | undefined {
  return LABELS.get(cell) ?? LABELS.get(cell.toLowerCase().replace(/[.,]0+$/, ''));
}

/** A line's cells, less any empty ones at its end. */
export function cellsOf(text: string, delimiter: string): string[] {
  if (delimiter === ' ') return text.trim().split(/\s+/);
  const cells =
    splitRecord(text, { delimiter, quotes: true }) ?? text.split(delimiter).map((cell) => cell.trim());
  while (cells.at(-1) === '') cells.pop();
  return delimiter === '\t' ? cells : cells.map(unguardCell);
}

/** Why these cells are not a trial, or undefined if they are. */
export function misfit(cells: readonly string[], { at, mostCells }: Layout): string | undefined {
  const needed = 1 + Math.max(at.speaker, at.utterance, at.score, at.label, at.truth);
  if (cells.length < needed || cells.length > mostCells) {
    return `The line has ${counted(cells.length, 'column')}, where ${cells.length < needed ? needed : mostCells} are expected.`;
  }
  if (at.score >= 0 && !SCORE.test(cells[at.score])) return `The score "${cells[at.score]}" is not a number.`;
  if (at.label >= 0 && labelOf(cells[at.label]) === undefined) {
    return `The label "${cells[at.label]}" is not target, nontarget, 1 or 0.`;
  }
  const unnamed =
    (at.speaker >= 0 && !(cells[at.speaker] && cells[at.utterance])) || (at.truth >= 0 && !cells[at.truth]);
  return unnamed ? 'A name is empty.' : undefined;
}

function placesBy(placeOf: (role: Role) => number): Layout['at'] {
  const roles = Object.keys(HEADINGS) as Role[];
  return Object.fromEntries(roles.map((role) => [role, placeOf(role)])) as Layout['at'];
}

function layoutFromHeader(header: string[], delimiter: string, kind: TrialFileKind): Layout | undefined {
  const names = header.map(plainName);
  const at = placesBy((role) => {
    if (role === 'score' && kind === 'trials') return -1;
    const places = HEADINGS[role].map((pattern) => names.findIndex((name) => pattern.test(name)));
    return places.find((place) => place >= 0) ?? -1;
  });
  const named = at.speaker >= 0 && at.utterance >= 0;
  const usable =
    kind === 'trials' ? named : at.score >= 0 && (named || (header.length === 2 && at.label >= 0));
  const layout = { delimiter, at, mostCells: header.length, header };
  // A trial whose two sides are named "speaker" and "test" must not be taken for a header.
  return usable && !header.some((cell) => SCORE.test(cell) || cell === 'nontarget') ? layout : undefined;
}

/** The layout of a header among a file's first lines, or else the most preferred one that suits most of them. */
export function findLayout(lines: readonly string[], kind: TrialFileKind): Layout | undefined {
  const candidates: { layout: Layout; suited: number }[] = [];
  for (const delimiter of DELIMITERS) {
    const rows = lines.map((text) => cellsOf(text, delimiter));
    const headed = rows.map((cells) => layoutFromHeader(cells, delimiter, kind)).find(Boolean);
    // A title may look like a header, but then no line agrees with it.
    if (headed && rows.some((cells) => !misfit(cells, headed) && cells !== headed.header)) return headed;
    for (const order of ORDERS[kind]) {
      const roles = order.split(' ');
      const open = roles.includes('...');
      // In `a,b,0,53` the fourth cell may be the decimals of the score.
      if (delimiter === ',' && (open || roles.includes('truth'))) continue;
      const at = placesBy((role) => roles.indexOf(role));
      const layout = { delimiter, at, mostCells: open ? Infinity : roles.length };
      candidates.push({ layout, suited: rows.filter((cells) => !misfit(cells, layout)).length });
    }
  }
  const most = Math.max(...candidates.map(({ suited }) => suited));
  return candidates.find(({ suited }) => 2 * suited > most)?.layout;
}
