// The contract between evidence and scores.
import { toFloat64, type FloatArray, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { multiply } from '../../numeric/multiply.js';
import type { Evidence } from '../encoders/evidence.js';

/** Recordings as a scorer compares them: a row for each, or for likelihood ratios the frames of each. */
export type Probes = Matrix<FloatArray> | readonly Frames[];

/** One way of comparing speakers with recordings. It knows nothing of audio. */
export interface Scorer {
  /** A row for each speaker, whose recordings are rows `starts[s]` up to `starts[s + 1]` of the evidence. */
  enroll(evidence: Evidence, starts: Uint32Array): Matrix;
  probe(evidence: Evidence): Probes;
  /** speakers × probes. */
  compare(speakers: Matrix<FloatArray>, probes: Probes): Matrix;
}

/** Most scorers' `compare`: one matrix product, in the precision of the speakers. */
export function dotProducts(speakers: Matrix<FloatArray>, probes: Probes): Matrix {
  return toFloat64(multiply(speakers, probes as Matrix<FloatArray>, { transposeB: true }));
}
