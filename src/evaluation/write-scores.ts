import { SonorantError } from '../core/errors.js';
import { writeAll } from '../core/files.js';
import { files } from '../core/platform.js';
import { encodeUtf8 } from '../core/text.js';
import type { TrialPairs } from './trials.js';

const LINES_PER_WRITE = 16_384;

/** A name as a score file holds it: a tab or line break becomes `\t`, `\n` or `\r`, and all else is kept. */
export function scoreFileName(name: string): string {
  return name.replace(/[\t\n\r]/g, (char) => JSON.stringify(char).slice(1, -1));
}

function* scoreLines(trials: TrialPairs & { readonly scores: Float64Array }): Generator<Uint8Array> {
  const { scores, speakerIndex, utteranceIndex } = trials;
  const speakers = trials.speakers.map(scoreFileName);
  const utterances = trials.utterances.map(scoreFileName);
  for (let start = 0; start < scores.length; start += LINES_PER_WRITE) {
    let text = '';
    for (let i = start; i < Math.min(start + LINES_PER_WRITE, scores.length); i++) {
      const speaker = speakers[speakerIndex[i]];
      const utterance = utterances[utteranceIndex[i]];
      if (!Number.isFinite(scores[i])) {
        throw new SonorantError('bad-data', {
          problem: `The score of ${utterance} against ${speaker} is ${scores[i]}.`,
          remedy: 'Give every trial a finite score.',
        });
      }
      text += `${speaker}\t${utterance}\t${scores[i]}\n`;
    }
    yield encodeUtf8(text);
  }
}

/** Writes a line of speaker, utterance and score for each trial: tab-separated, no header, every digit kept. */
export function writeScores(path: string, trials: TrialPairs & { readonly scores: Float64Array }): void {
  writeAll(files().createOutput(path), scoreLines(trials));
}
