import { SonorantError } from '../core/errors.js';
import type { ByteSource } from '../core/files.js';
import { files } from '../core/platform.js';
import { counted } from '../core/text.js';
import { warn, type WorkOptions } from '../core/work.js';
import { indexPairs } from './pair-index.js';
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

export type ReadTrialsOptions = Pick<WorkOptions, 'onEvent'>;

function growingColumn<Data extends Uint8Array | Uint32Array | Float64Array>(
  Type: new (length: number) => Data,
): { push(value: number): void; finish(): Data } {
  let data = new Type(1024);
  let length = 0;
  return {
    push(value) {
      if (length === data.length) {
        const larger = new Type(2 * length);
        larger.set(data);
        data = larger;
      }
      data[length++] = value;
    },
    finish: () => data.subarray(0, length) as Data,
  };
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

function readTrialFile(input: string | ByteSource, kind: TrialFileKind, work: WorkOptions): ScoreList {
  const source = typeof input === 'string' ? files().open(input) : input;
  try {
    const layout = layoutOfFile(source, kind);
    const { at } = layout;
    const [speakers, utterances] = [0, 1].map(() => new Map<string, number>());
    const [speakerIndex, utteranceIndex, lines] = [0, 1, 2].map(() => growingColumn(Uint32Array));
    const isTarget = growingColumn(Uint8Array);
    const scores = growingColumn(Float64Array);
    const parseScore = scoreParser(source.name);
    const named = at.speaker >= 0;
    forEachTrialLine(source, { layout, kind, work }, (cells, line) => {
      speakerIndex.push(numberOf(speakers, named ? cells[at.speaker] : ''));
      utteranceIndex.push(numberOf(utterances, named ? cells[at.utterance] : ''));
      lines.push(line);
      scores.push(at.score < 0 ? 0 : parseScore(cells[at.score], line));
      if (at.label >= 0) isTarget.push(Number(labelOf(cells[at.label])));
      else if (at.truth >= 0) isTarget.push(Number(cells[at.truth] === cells[at.speaker]));
    });
    if (speakers.size === 0) {
      throw new SonorantError('bad-file', {
        where: source.name,
        problem: 'The file has no trial.',
        remedy: LINE_FORMS[kind],
      });
    }
    const list = {
      source: source.name,
      speakers: [...speakers.keys()],
      utterances: [...utterances.keys()],
      speakerIndex: speakerIndex.finish(),
      utteranceIndex: utteranceIndex.finish(),
      isTarget: at.label >= 0 || at.truth >= 0 ? isTarget.finish() : undefined,
      scores: scores.finish(),
      duplicates: 0,
    };
    return named ? withoutDuplicates(list, lines.finish(), work) : list;
  } finally {
    if (source !== input) source.close();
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
