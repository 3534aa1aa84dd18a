import { SonorantError } from '../../core/errors.js';
import { columnOf, textAt } from '../../core/text/table.js';
import { counted, formatCount } from '../../core/text/text.js';
import { warn } from '../../core/work/work.js';
import type { Corpus } from '../../corpus/corpus.js';
import { findUtterances, nameAsRead } from './match-corpus.js';
import { indexPairs } from './pair-index.js';
import type { ReadTrialsOptions, ScoreList, TrialList } from './read-trials.js';
import { keepTrials, trialName, type ScoredTrials } from './trials.js';

export interface LabelScoresOptions extends ReadTrialsOptions {
  /** Evaluate even if trials of the list have no score. By default that is an error. */
  readonly skipMissing?: boolean;
}

/** Scores joined to their key. */
export interface LabelledTrials extends ScoredTrials {
  /** How many of the key's trials had no score. */
  readonly missing: number;
  /** How many scores the key did not cover. They are left out. */
  readonly unkeyed: number;
}

const UNKEYED = 2;

/** A label for each score, and what the key has beyond them. */
interface Match {
  readonly labels: Uint8Array;
  readonly missing: number;
  readonly missingExample?: string;
  readonly utteranceSpeakers?: readonly string[];
}

function matchList(scores: ScoreList, key: TrialList): Match {
  const { isTarget } = key;
  if (!isTarget) {
    throw new SonorantError('bad-file', {
      where: key.source,
      problem: 'The list does not say which trials are targets.',
      remedy: 'Add a column of target and nontarget, or take the key from a manifest.',
    });
  }
  const [speakerOf, utteranceOf] = (['speakers', 'utterances'] as const).map((side) => {
    const numbers = new Map(scores[side].map((name, number) => [name, number]));
    return Int32Array.from(key[side], (name) => numbers.get(name) ?? -1);
  });
  const scored = indexPairs(scores);
  const labels = new Uint8Array(scores.scores.length).fill(UNKEYED);
  let missing = 0;
  let missingExample: string | undefined;
  isTarget.forEach((label, listed) => {
    const trial = scored.trialOf(
      speakerOf[key.speakerIndex[listed]],
      utteranceOf[key.utteranceIndex[listed]],
    );
    if (trial >= 0) labels[trial] = label;
    else if (missing++ === 0) missingExample = trialName(key, listed);
  });
  return { labels, missing, missingExample };
}

function matchCorpus(scores: ScoreList, key: Corpus): Match {
  const column = columnOf(key.table, 'speaker', key.source);
  const speakerAt = (row: number): string => (row < 0 ? '' : nameAsRead(textAt(column, row)));
  const utteranceSpeakers = Array.from(findUtterances(key, scores.utterances), speakerAt);
  const known = new Set(Array.from({ length: key.table.length }, (_, row) => speakerAt(row)));
  // Where no name on the enrolled side is a speaker's, they may be recordings, as in VoxCeleb.
  const rows = scores.speakers.some((name) => known.has(name))
    ? undefined
    : findUtterances(key, scores.speakers);
  const byRecording = rows?.some((row) => row >= 0);
  const enrolled = rows && byRecording ? Array.from(rows, speakerAt) : scores.speakers;
  const labels = new Uint8Array(scores.scores.length);
  let keyed = 0;
  for (let trial = 0; trial < labels.length; trial++) {
    const claimed = enrolled[scores.speakerIndex[trial]];
    const actual = utteranceSpeakers[scores.utteranceIndex[trial]];
    labels[trial] = claimed && actual ? Number(claimed === actual) : UNKEYED;
    if (claimed && actual) keyed++;
  }
  if (byRecording) return { labels, missing: 0 };
  return { labels, missing: Math.max(0, enrolled.length * key.table.length - keyed), utteranceSpeakers };
}

/**
 * Says which scores are of target trials: by a trial list, by the `speaker` column of a corpus, or with no
 * key by the score file's own labels. Whatever does not match is counted and reported.
 */
export function labelScores(
  scores: ScoreList,
  key?: TrialList | Corpus,
  options: LabelScoresOptions = {},
): LabelledTrials {
  const where = scores.source;
  if (!key) {
    if (scores.isTarget) return { ...scores, isTarget: scores.isTarget, missing: 0, unkeyed: 0 };
    throw new SonorantError('bad-option', {
      where,
      problem: 'The file does not say which trials are targets.',
      remedy: 'Give a trial list (`trials`) or the manifest of the test utterances (`test`).',
    });
  }
  const isCorpus = 'table' in key;
  const { labels, missing, missingExample, utteranceSpeakers } = isCorpus
    ? matchCorpus(scores, key)
    : matchList(scores, key);
  const unkeyed = labels.reduce((count, label) => count + Number(label === UNKEYED), 0);
  if (unkeyed === labels.length) {
    throw new SonorantError('mismatch', {
      where,
      problem: `None of its trials, such as ${trialName(scores, 0)}, is in ${key.source}${missingExample ? `, which has ${missingExample}` : ''}.`,
      remedy: 'Use the same names in both, with the enrolled side first.',
    });
  }
  if (missing > 0) {
    const problem = isCorpus
      ? `Not every speaker is scored against every utterance of ${key.source}: there is no score for ${counted(missing, 'pair')}.`
      : `There is no score for ${formatCount(missing)} of the ${formatCount(key.speakerIndex.length)} trials in ${key.source}, such as ${missingExample}.`;
    if (!isCorpus && !options.skipMissing) {
      const remedy = 'Score them, or pass `skipMissing` to evaluate the rest.';
      throw new SonorantError('mismatch', { where, problem, remedy });
    }
    warn(options, `${where}: ${problem}`);
  }
  const trials = { ...scores, isTarget: labels, utteranceSpeakers, missing, unkeyed };
  if (unkeyed === 0) return trials;
  const example = trialName(scores, labels.indexOf(UNKEYED));
  warn(
    options,
    `${where}: left out ${counted(unkeyed, 'score')} with no answer in ${key.source}, such as ${example}.`,
  );
  return keepTrials(trials, (trial) => labels[trial] !== UNKEYED);
}
