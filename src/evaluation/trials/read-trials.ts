import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { asText, type TextOptions } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { indexPairs, mayRepeat } from './pair-index.js';
import { labelOf, type TrialFileKind } from './trial-layout.js';
import { forEachTrialLine, layoutOfFile, LINE_FORMS } from './trial-lines.js';
import { keepTrials, trialName, type TrialPairs } from './trials.js';

/** The trials of a file, in its order. */
export interface TrialList extends TrialPairs {
  /** What messages call the file. */
  readonly source: string;
  /** Absent if the file does not say which trials are targets. */
  readonly isTarget?: Uint8Array;
  /** How many lines repeated an earlier trial, and were dropped. */
  readonly duplicates: number;
}

export interface ScoreList extends TrialList {
  readonly scores: Float64Array;
}

export type ReadTrialsOptions = TextOptions;

/** The trials read so far, and the line of each. */
class TrialColumns {
  length = 0;
  speakerIndex = new Uint32Array(1024);
  utteranceIndex = new Uint32Array(1024);
  lines = new Uint32Array(1024);
  isTarget = new Uint8Array(1024);
  scores = new Float64Array(1024);

  /** The place for another trial. */
  add(): number {
    if (this.length === this.lines.length) {
      this.speakerIndex = doubled(this.speakerIndex, Uint32Array);
      this.utteranceIndex = doubled(this.utteranceIndex, Uint32Array);
      this.lines = doubled(this.lines, Uint32Array);
      this.isTarget = doubled(this.isTarget, Uint8Array);
      this.scores = doubled(this.scores, Float64Array);
    }
    return this.length++;
  }
}

function doubled<Data extends Uint8Array | Uint32Array | Float64Array>(
  data: Data,
  Type: new (length: number) => NoInfer<Data>,
): Data {
  const larger = new Type(2 * data.length);
  larger.set(data);
  return larger;
}

function numberOf(names: Map<string, number>, name: string): number {
  // An accent may be stored as part of its letter or after it.
  const known = names.get(name) ?? names.get((name = name.normalize()));
  if (known !== undefined) return known;
  names.set(name, names.size);
  return names.size - 1;
}

/** Parses scores with a decimal point or a decimal comma. Where both occur, one may mark thousands. */
function scoreParser(source: string): (cell: string, line: number) => number {
  let withPoint: string | undefined;
  let withComma: string | undefined;
  return (cell, line) => {
    if (cell.includes(',')) withComma = cell;
    else if (cell.includes('.')) withPoint = cell;
    const mixed = withPoint !== undefined && withComma !== undefined;
    const score = Number(cell) || Number(cell.replace(',', '.').replaceAll('−', '-'));
    if (Number.isFinite(score) && !mixed) return score;
    throw new SonorantError('bad-file', {
      where: `${source}, line ${line}`,
      problem: mixed ? `The scores mix "${withPoint}" and "${withComma}".` : `The score is ${cell}.`,
      remedy: mixed ? 'Use one decimal mark, and none for thousands.' : 'Give every trial a finite score.',
    });
  };
}

function withoutDuplicates(list: ScoreList, lines: Uint32Array, work: WorkOptions): ScoreList {
  if (!mayRepeat(list)) return list;
  const { source, scores, isTarget } = list;
  const { firstTrials } = indexPairs(list);
  let duplicates = 0;
  let example = '';
  firstTrials.forEach((first, trial) => {
    if (first === trial) return;
    if (duplicates++ === 0) example = `line ${lines[trial]} repeats line ${lines[first]}`;
    if (scores[trial] === scores[first] && isTarget?.[trial] === isTarget?.[first]) return;
    throw new SonorantError('bad-file', {
      where: `${source}, line ${lines[trial]}`,
      problem: `The trial ${trialName(list, trial)} is also on line ${lines[first]}, with another ${scores[trial] === scores[first] ? 'label' : 'score'}.`,
      remedy: 'Remove one of the two.',
    });
  });
  if (duplicates === 0) return list;
  warn(work, `${source}: dropped ${counted(duplicates, 'duplicate trial')} (${example}).`);
  return { ...keepTrials(list, (trial) => firstTrials[trial] === trial), duplicates };
}

function readTrialFile(input: string | ByteSource, kind: TrialFileKind, work: TextOptions): ScoreList {
  const file = typeof input === 'string' ? files().open(input) : input;
  try {
    const source = asText(file, work);
    const layout = layoutOfFile(source, kind);
    const { at } = layout;
    const named = at.speaker >= 0;
    const [speakers, utterances] = [0, 1].map(() => new Map<string, number>());
    const read = new TrialColumns();
    const parseScore = scoreParser(source.name);
    forEachTrialLine(source, { layout, kind, work }, (cells, line) => {
      const trial = read.add();
      read.lines[trial] = line;
      if (named) {
        read.speakerIndex[trial] = numberOf(speakers, cells[at.speaker]);
        read.utteranceIndex[trial] = numberOf(utterances, cells[at.utterance]);
      }
      if (at.score >= 0) read.scores[trial] = parseScore(cells[at.score], line);
      if (at.label >= 0) read.isTarget[trial] = Number(labelOf(cells[at.label]));
      else if (at.truth >= 0)
        read.isTarget[trial] = Number(cells[at.truth].normalize() === cells[at.speaker].normalize());
    });
    const { length } = read;
    if (length === 0) {
      throw new SonorantError('bad-file', {
        where: source.name,
        problem: 'The file has no trial.',
        remedy: LINE_FORMS[kind],
      });
    }
    const list = {
      source: source.name,
      speakers: named ? [...speakers.keys()] : [''],
      utterances: named ? [...utterances.keys()] : [''],
      speakerIndex: read.speakerIndex.subarray(0, length),
      utteranceIndex: read.utteranceIndex.subarray(0, length),
      isTarget: at.label >= 0 || at.truth >= 0 ? read.isTarget.subarray(0, length) : undefined,
      scores: read.scores.subarray(0, length),
      duplicates: 0,
    };
    return named ? withoutDuplicates(list, read.lines, work) : list;
  } finally {
    if (file !== input) file.close();
  }
}

/**
 * Reads a trial list: Kaldi's `speaker utterance target|nontarget`, VoxCeleb's `1|0 recording recording`, bare
 * pairs, or a table with a header. A repeated trial counts once, with a warning.
 */
export function readTrialList(input: string | ByteSource, options: ReadTrialsOptions = {}): TrialList {
  const list = readTrialFile(input, 'trials', options);
  const { source, speakers, utterances, speakerIndex, utteranceIndex, isTarget, duplicates } = list;
  return { source, speakers, utterances, speakerIndex, utteranceIndex, isTarget, duplicates };
}

/**
 * Reads lines of `speaker utterance score`, with or without a label, and the other layouts that
 * docs/evaluation.md lists. A repeated trial counts once, with a warning; one with two scores is refused.
 */
export function readScores(input: string | ByteSource, options: ReadTrialsOptions = {}): ScoreList {
  return readTrialFile(input, 'scores', options);
}
