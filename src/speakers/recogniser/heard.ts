// A recording once it is encoded, with what was doubtful about it.
import { toFrames, type FloatArray } from '../../core/arrays/matrix.js';
import { fingerprint } from '../../core/fingerprint.js';
import { dot } from '../../numeric/vectors.js';
import { checkWidth } from '../../models/backend/transform.js';
import type { Caution } from '../cautions.js';
import type { Encoded } from '../encoders/encoder.js';
import type { Sound } from '../encoders/sound.js';
import type { EnrolledRecording } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import type { RecordingEvidence } from '../scoring/gather-evidence.js';

export interface Heard extends RecordingEvidence {
  /** What messages call it. */
  readonly where: string;
  /** 0 for a supplied embedding, of whose speech nothing is known. */
  readonly speechSeconds: number;
  readonly cautions: readonly Caution[];
}

/** Below this share of the training data's bandwidth, a recording counts as narrower. */
const NARROW = 0.75;
/** The cosine of two recordings' evidence from which they are one recording, perhaps in another format. */
const SAME_RECORDING = 0.995;

export const isNarrow = (bandwidth: number, trained: number): boolean => bandwidth < NARROW * trained;
export const kilohertz = (hertz: number): string => `${(hertz / 1000).toFixed(1)} kHz`;

export function heardOf(
  { bandwidth: trained }: Pick<Recogniser, 'bandwidth'>,
  { where, cautions }: Sound,
  encoded: Encoded,
): Heard {
  const { speechSeconds, bandwidth, embeddings } = encoded;
  const statistics = encoded.statistics?.map(({ statistics: { zeroth, first }, frames }) => ({
    zeroth,
    first,
    frames,
  }));
  // A network has a telephone-band form of each enrollment for this.
  const message = `${where} reaches about ${kilohertz(bandwidth)}, a narrower band than the ${kilohertz(trained)} of the training data. Expect more errors, or train on audio like this.`;
  const narrow: Caution[] =
    statistics && isNarrow(bandwidth, trained) ? [{ code: 'narrow-band', message }] : [];
  return { where, speechSeconds, statistics, embeddings, cautions: [...cautions, ...narrow] };
}

export const hasSeveralVoices = ({ cautions }: Pick<Heard, 'cautions'>): boolean =>
  cautions.some(({ code }) => code === 'several-voices');

/** What a speaker keeps of a recording. */
export function keptOf({ speechSeconds, statistics, embeddings }: Heard): EnrolledRecording {
  const evidence = statistics
    ? {
        statistics: statistics.map(({ zeroth, first }) => ({
          zeroth: toFrames(zeroth),
          first: toFrames(first),
        })),
      }
    : { embeddings };
  return { fingerprint: fingerprint(evidence), speechSeconds, ...evidence };
}

function signatureOf({ statistics, embeddings }: RecordingEvidence): FloatArray {
  const rows = statistics?.at(-1)?.first ?? embeddings?.full ?? embeddings?.narrow;
  return rows ? rows.data.subarray(0, rows.cols) : new Float32Array();
}

export function isSameRecording(enrolled: RecordingEvidence, heard: Heard): boolean {
  const [a, b] = [enrolled, heard].map(signatureOf);
  // Supplied embeddings may share a large mean, and then all their cosines are near 1.
  if (heard.speechSeconds === 0) return a.every((value, i) => value === b[i]);
  return dot(a, b) >= SAME_RECORDING * Math.sqrt(dot(a, a) * dot(b, b));
}

/** Supplied embeddings may be of any length, and must be of the same one as those enrolled. */
export function checkFits(heard: Heard, enrolled?: EnrolledRecording): void {
  const [given, expected] = [heard, enrolled].map((one) => one?.embeddings?.full?.cols);
  if (given !== undefined && expected !== undefined) checkWidth(given, expected, heard.where);
}
