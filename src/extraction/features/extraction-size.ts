// How large a feature store will be. File sizes give a first guess at the seconds of audio, and only when
// that comes near the free space are some files decoded to correct it.
import { SonorantError } from '../../core/errors.js';
import { platform } from '../../core/platform.js';
import { runInOrder, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, type Corpus } from '../../corpus/corpus.js';
import { measureUtterances } from '../../corpus/audit/measure-utterances.js';
import { featureShape } from '../../features/compute-features.js';
import { planFeatures } from '../../features/plan.js';
import type { StoreSize } from '../../store/build-store.js';
import { guessSeconds, type Extraction } from './extraction-plan.js';

/** An upper bound on the bytes stored for each estimated second of audio, under usual settings and bit rates. */
const MOST_BYTES_A_GUESSED_SECOND = 4e5;
const SAMPLE = { utterances: 12, seconds: 3600 };
/** A low guess at the share of frames that hold speech. */
export const SPEECH_SHARE = 1 / 3;

function bytesFor({ settings, dtype }: Extraction, samples: number, sampleRate: number): number {
  const { rows, cols } = featureShape(settings, samples, sampleRate);
  const bins = settings.linear ? planFeatures(settings, sampleRate).framing.fftSize / 2 + 1 : 0;
  return rows * (cols + bins) * (dtype === 'float16' ? 2 : 4) * (settings.speechOnly ? SPEECH_SHARE : 1);
}

/** Evenly spread rows, until there are that many or they last that long. `guesses` has the seconds of every row. */
export function sampleRows(guesses: Float64Array, most: typeof SAMPLE): number[] {
  const count = Math.min(most.utterances, guesses.length);
  const rows: number[] = [];
  for (let seconds = 0; rows.length < count && seconds < most.seconds;) {
    const row = Math.floor(((rows.length + 0.5) * guesses.length) / count);
    rows.push(row);
    seconds += guesses[row];
  }
  return rows;
}

/** Undefined where the store will plainly fit. */
export async function extractionSize(
  corpus: Corpus,
  out: string,
  extraction: Extraction,
  work: WorkOptions,
): Promise<StoreSize | undefined> {
  const versions = (extraction.augment?.described.copies ?? 0) + 1;
  const guesses = Float64Array.from({ length: corpus.table.length }, (_, row) => guessSeconds(corpus, row));
  const most = versions * MOST_BYTES_A_GUESSED_SECOND * guesses.reduce((total, guess) => total + guess, 0);
  if (most < (platform().freeDisk?.(out) ?? Infinity)) return undefined;

  const rows = sampleRows(guesses, SAMPLE);
  const jobs = rows.map((row) => ({ utterances: [utteranceAt(corpus, row)], reading: {} }));
  let [next, bytes, guessed] = [0, 0, 0];
  try {
    for await (const [{ length, sampleRate }] of runInOrder(measureUtterances, jobs, work)) {
      bytes += bytesFor(extraction, length, sampleRate as number);
      guessed += guesses[rows[next++]];
    }
  } catch (error) {
    // The extraction reports a bad file properly. What was measured before it will do.
    if (!(error instanceof SonorantError) || ['cancelled', 'executor'].includes(error.code)) throw error;
  }
  if (guessed === 0) return undefined;
  const settings =
    versions > 1 ? 'Make fewer augmented copies (`augment: false` in a run)' : 'Keep fewer features';
  return {
    bytesOf: (item) => (guesses[Math.floor(item / versions)] * bytes) / guessed,
    smaller: versions === 1 && extraction.dtype === 'float32' ? 'Pass `dtype: "float16"`' : settings,
  };
}
