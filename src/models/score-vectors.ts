// Every score here is a dot product of a row for the speaker and a row for the test, so a matrix is one product.
import { pickRows, rowOf, zeroMatrix, type FloatArray, type Matrix } from '../core/arrays/matrix.js';
import { sideBySide } from '../numeric/combine.js';
import { multiply } from '../numeric/multiply.js';
import { sum } from '../numeric/vectors.js';
import { checkKind } from './check-kind.js';
import { checkedGroups, groupMeans, groupSizes, type Groups } from './groups.js';
import { diagonalised, evidenceOf, posteriorVariances, type Plda, type SubspacePlda } from './plda/plda.js';
import {
  applyTransform,
  centredOn,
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

/** The score of speaker s and test t is row s of `left` times row t of `right`. */
export interface ScoreSides {
  readonly left: Matrix;
  readonly right: Matrix;
}

// With g(n, b) = ½ Σ [b² / (1 + n ψ) − log(1 + n ψ)] for n vectors whose evidence sums to b, the log-likelihood
// ratio is g(n + 1, speaker + test) − g(n, speaker) − g(1, test).
function pldaSides(
  model: Plda | SubspacePlda,
  enrolled: Matrix,
  groups: Groups,
  tests: Matrix,
  normaliseLength: boolean,
): ScoreSides {
  const plda = diagonalised(model);
  const counts = groupSizes(groups.starts);
  const means = groupMeans(pickRows(enrolled, groups.rows), groups.starts);
  const speakers = evidenceOf(plda, centredOn(means, model.mean), counts, normaliseLength);
  const evidence = evidenceOf(
    plda,
    centredOn(tests, model.mean),
    new Float64Array(tests.rows).fill(1),
    normaliseLength,
  );
  const single = posteriorVariances(plda.ratios, 1);

  // The test's own term depends on the speaker's count, so each count has a column, which its speakers select.
  const distinct = [...new Set(counts)];
  const squareWeights = zeroMatrix(distinct.length, single.length);
  const terms = distinct.map((count, column) => {
    const [alone, joint] = [count, count + 1].map((n) => posteriorVariances(plda.ratios, n));
    rowOf(squareWeights, column).set(joint.map((variance, k) => (variance - single[k]) / 2));
    const constant = sum(joint.map((variance, k) => Math.log(variance / (alone[k] * single[k])))) / 2;
    return { alone, joint, constant };
  });
  const selectors = zeroMatrix(counts.length, distinct.length + 1);
  counts.forEach((count, s) => {
    const column = distinct.indexOf(count);
    const { alone, joint, constant } = terms[column];
    const [b, selector] = [rowOf(speakers, s), rowOf(selectors, s)];
    let own = constant;
    for (let k = 0; k < b.length; k++) {
      own += (b[k] * b[k] * (joint[k] - alone[k])) / 2;
      b[k] *= joint[k];
    }
    selector[column] = 1;
    selector[distinct.length] = own;
  });
  const squares = zeroMatrix(evidence.rows, evidence.cols);
  for (let at = 0; at < squares.data.length; at++) squares.data[at] = evidence.data[at] * evidence.data[at];
  const ones = { rows: tests.rows, cols: 1, data: new Float64Array(tests.rows).fill(1) };
  return {
    left: sideBySide(speakers, selectors),
    right: sideBySide(evidence, multiply(squares, squareWeights, { transposeB: true }), ones),
  };
}

export function scoreSides(
  backend: Backend,
  enrollment: Matrix<FloatArray>,
  tests: Matrix<FloatArray>,
  { speakers, normaliseLength = false }: ScoreVectorsOptions = {},
): ScoreSides {
  checkKind(backend, ...BACKEND_KINDS);
  const transform = backend.kind === 'transform' ? backend : (backend.transform ?? NO_TRANSFORM);
  const [enrolled, tested] = [enrollment, tests].map((vectors) => applyTransform(transform, vectors));
  checkWidth(tests.cols, enrollment.cols, 'tests');
  const groups = checkedGroups(speakers, enrollment.rows);
  if (backend.kind !== 'transform') return pldaSides(backend, enrolled, groups, tested, normaliseLength);
  const means = groupMeans(withLength(pickRows(enrolled, groups.rows), 1), groups.starts);
  return { left: withLength(means, 1), right: withLength(tested, 1) };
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
  const { left, right } = scoreSides(backend, enrollment, tests, options);
  return multiply(left, right, { transposeB: true });
}

/** speakers × tests: cosines of the vectors as they are. A vector of zeros scores 0. */
export function cosineScores(
  enrollment: Matrix<FloatArray>,
  tests: Matrix<FloatArray>,
  options: Pick<ScoreVectorsOptions, 'speakers'> = {},
): Matrix {
  return scoreVectors(NO_TRANSFORM, enrollment, tests, options);
}
