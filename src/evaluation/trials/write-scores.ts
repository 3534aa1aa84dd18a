import { SonorantError } from '../../core/errors.js';
import { writeOutput } from '../../core/io/write-file.js';
import { encodeLines } from '../../core/text/text-lines.js';
import { trialName, type TrialPairs } from './trials.js';

/** @inline */
type Scored = TrialPairs & { readonly scores: Float64Array; readonly decisions?: readonly string[] };

/** A name as a score file holds it: a tab or line break becomes `\t`, `\n` or `\r`, and all else is kept. */
export function scoreFileName(name: string): string {
  return name.replace(/[\t\n\r]/g, (char) => JSON.stringify(char).slice(1, -1));
}

/**
 * A score as text that reads back to the same bits: 17 significant digits, unless 15 or fewer are enough. Very small
 * and very large scores take their shortest form. Score files are compared byte for byte, so this must not change.
 */
function scoreText(score: number): string {
  const size = Math.abs(score);
  const isShortest = size < 1e-5 || size >= 1e13 || Number(score.toPrecision(15)) === score;
  return isShortest ? String(score) : score.toPrecision(17);
}

function* scoreLines(trials: Scored): Generator<string> {
  const { scores, speakerIndex, utteranceIndex, decisions } = trials;
  const speakers = trials.speakers.map(scoreFileName);
  const utterances = trials.utterances.map(scoreFileName);
  for (let i = 0; i < scores.length; i++) {
    if (!Number.isFinite(scores[i])) {
      throw new SonorantError('bad-data', {
        problem: `The score of ${trialName(trials, i)} is ${scores[i]}.`,
        remedy: 'Give every trial a finite score.',
      });
    }
    yield `${speakers[speakerIndex[i]]}\t${utterances[utteranceIndex[i]]}\t${scoreText(scores[i])}${decisions ? `\t${decisions[i]}` : ''}`;
  }
}

/** Writes a line of speaker, utterance, score and any decision for each trial: tab-separated, no header, every digit kept. */
export function writeScores(path: string, trials: Scored): void {
  writeOutput(path, encodeLines(scoreLines(trials)));
}
