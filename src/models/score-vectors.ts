// Every score here is a dot product of a row for the speaker and a row for the test, so a matrix is one product.
import { pickRows, rowOf, zeroMatrix, type FloatArray, type Matrix } from '../core/arrays/matrix.js';
import { sideBySide } from '../numeric/combine.js';
import { multiply } from '../numeric/multiply.js';
import { checkKind } from './check-kind.js';
import { checkedGroups, groupMeans, groupSizes } from './groups.js';
import { diagonalised, evidenceOf, posteriorVariances, type Plda, type SubspacePlda } from './plda/plda.js';
import {
  applyTransform,
  centredOn,
  checkVectors,
  checkWidth,
  NO_TRANSFORM,
  withLength,
  type VectorTransform,
} from './backend/transform.js';

/** PLDA scores by log-likelihood ratio, and a transform alone by the cosine. */
export type Backend = VectorTransform | Plda | SubspacePlda;

export const BACKEND_KINDS = ['transform', 'plda', 'subspace-plda'] as const;

export interface ScoreVectorsOptions {
  /** The rows of each speaker's recordings. By default each row is a speaker. */
  readonly speakers?: readonly ArrayLike<number>[];
  /** For PLDA: first scales each side to the length that the model expects, as Kaldi does. Off by default. */
  readonly normaliseLength?: boolean;
}

const transformOf = (backend: Backend): VectorTransform =>
  backend.kind === 'transform' ? backend : (backend.transform ?? NO_TRANSFORM);

// With g(n, b) = ½ Σ [b² / (1 + n ψ) − log(1 + n ψ)] for n vectors whose evidence sums to b, PLDA's log-likelihood
// ratio is g(n + 1, speaker + test) − g(n, speaker) − g(1, test). That is linear in the test's b, its b² and 1.
function pldaSpeakers(
  model: Plda | SubspacePlda,
  vectors: Matrix,
  starts: Uint32Array,
  normaliseLength: boolean,
): Matrix {
  const plda = diagonalised(model);
  const counts = groupSizes(starts);
  const evidence = evidenceOf(
    plda,
    centredOn(groupMeans(vectors, starts), model.mean),
    counts,
    normaliseLength,
  );
  const rank = evidence.cols;
  const rows = zeroMatrix(evidence.rows, 2 * rank + 1);
  const single = posteriorVariances(plda.ratios, 1);
  counts.forEach((count, s) => {
    const [alone, joint] = [count, count + 1].map((n) => posteriorVariances(plda.ratios, n));
    const [b, row] = [rowOf(evidence, s), rowOf(rows, s)];
    for (let k = 0; k < rank; k++) {
      row[k] = b[k] * joint[k];
      row[rank + k] = (joint[k] - single[k]) / 2;
      row[2 * rank] +=
        (b[k] * b[k] * (joint[k] - alone[k]) + Math.log(joint[k] / (alone[k] * single[k]))) / 2;
    }
  });
  return rows;
}

/** A row for each speaker, whose raw vectors are rows `starts[s]` up to `starts[s + 1]`. */
export function speakerRows(
  backend: Backend,
  vectors: Matrix<FloatArray>,
  starts: Uint32Array,
  normaliseLength = false,
): Matrix {
  const moved = applyTransform(transformOf(backend), vectors);
  if (backend.kind !== 'transform') return pldaSpeakers(backend, moved, starts, normaliseLength);
  return withLength(groupMeans(withLength(moved, 1), starts), 1);
}

/** A row for each raw vector. Its product with a speaker's row is their score. */
export function testRows(backend: Backend, vectors: Matrix<FloatArray>, normaliseLength = false): Matrix {
  const moved = applyTransform(transformOf(backend), vectors);
  if (backend.kind === 'transform') return withLength(moved, 1);
  const ones = { rows: moved.rows, cols: 1, data: new Float64Array(moved.rows).fill(1) };
  const evidence = evidenceOf(
    diagonalised(backend),
    centredOn(moved, backend.mean),
    ones.data,
    normaliseLength,
  );
  return sideBySide(evidence, { ...evidence, data: evidence.data.map((b) => b * b) }, ones);
}

/**
 * speakers × tests: the scores of raw vectors, a row each, after the back end's transform. PLDA's are exact
 * natural-log likelihood ratios given all of a speaker's recordings. A cosine is to the mean of their directions.
 *
 * @example
 * ```ts
 * import { loadModel, readVectors, scoreVectors, type Plda } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const plda = loadModel<Plda>('plda.safetensors', 'plda');
 * const store = openStore('ivectors');
 * const scores = scoreVectors(plda, readVectors(store, [0, 1]), readVectors(store, [2, 3, 4])); // 2 × 3
 * ```
 */
export function scoreVectors(
  backend: Backend,
  enrollment: Matrix<FloatArray>,
  tests: Matrix<FloatArray>,
  options: ScoreVectorsOptions = {},
): Matrix {
  const { speakers, normaliseLength } = options;
  checkKind(backend, ...BACKEND_KINDS);
  for (const vectors of [enrollment, tests]) checkVectors(vectors, 'vectors');
  checkWidth(tests.cols, enrollment.cols, 'tests');
  const { rows, starts } = checkedGroups(speakers, enrollment.rows);
  const enrolled = speakerRows(backend, pickRows(enrollment, rows), starts, normaliseLength);
  return multiply(enrolled, testRows(backend, tests, normaliseLength), { transposeB: true });
}

/** speakers × tests: cosines of the vectors as they are. A vector of zeros scores 0. */
export function cosineScores(
  enrollment: Matrix<FloatArray>,
  tests: Matrix<FloatArray>,
  options: Pick<ScoreVectorsOptions, 'speakers'> = {},
): Matrix {
  return scoreVectors(NO_TRANSFORM, enrollment, tests, options);
}
