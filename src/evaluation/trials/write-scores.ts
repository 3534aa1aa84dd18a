import { MOST_DECIMAL_BYTES, writeDecimal } from '../../core/io/decimal.js';
import { SonorantError } from '../../core/errors.js';
import { writeAll } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { encodeUtf8 } from '../../core/text/text.js';
import { trialName, type TrialPairs } from './trials.js';

type Scored = TrialPairs & { readonly scores: Float64Array };

const CHUNK_BYTES = 1 << 20;
const LINE_FEED = 10;

/** A name as a score file holds it: a tab or line break becomes `\t`, `\n` or `\r`, and all else is kept. */
export function scoreFileName(name: string): string {
  return name.replace(/[\t\n\r]/g, (char) => JSON.stringify(char).slice(1, -1));
}

// For a few bytes, a loop is quicker than `set`.
function put(bytes: Uint8Array, at: number, cell: Uint8Array): number {
  for (let i = 0; i < cell.length; i++) bytes[at + i] = cell[i];
  return at + cell.length;
}

/** Fills `bytes` with whole lines from trial `from` on. Returns the next trial, and how much is filled. */
function encodeTrials(
  trials: Scored,
  [speakers, utterances]: Uint8Array[][],
  from: number,
  bytes: Uint8Array,
): [number, number] {
  const { scores, speakerIndex, utteranceIndex } = trials;
  let at = 0;
  let i = from;
  for (; i < scores.length && at < CHUNK_BYTES; i++) {
    if (!Number.isFinite(scores[i])) {
      throw new SonorantError('bad-data', {
        problem: `The score of ${trialName(trials, i)} is ${scores[i]}.`,
        remedy: 'Give every trial a finite score.',
      });
    }
    at = put(bytes, put(bytes, at, speakers[speakerIndex[i]]), utterances[utteranceIndex[i]]);
    at = writeDecimal(bytes, at, scores[i]);
    bytes[at++] = LINE_FEED;
  }
  return [i, at];
}

/** Each chunk lasts until the next is asked for. */
function* scoreChunks(trials: Scored): Generator<Uint8Array> {
  const cells = [trials.speakers, trials.utterances].map((names) =>
    names.map((name) => encodeUtf8(`${scoreFileName(name)}\t`)),
  );
  const longest = cells.flat().reduce((most, { length }) => Math.max(most, length), 0);
  const bytes = new Uint8Array(CHUNK_BYTES + 2 * longest + MOST_DECIMAL_BYTES);
  for (let next = 0, filled; next < trials.scores.length;) {
    [next, filled] = encodeTrials(trials, cells, next, bytes);
    yield bytes.subarray(0, filled);
  }
}

/** Writes a line of speaker, utterance and score for each trial: tab-separated, no header, every digit kept. */
export function writeScores(path: string, trials: TrialPairs & { readonly scores: Float64Array }): void {
  writeAll(files().createOutput(path), scoreChunks(trials));
}
