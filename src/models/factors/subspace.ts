// The factor-analysis core of i-vectors, ISV and JFA: a supervector's offset from the UBM is `loadings · w`,
// with w standard normal. Given centred statistics N and F, w is Gaussian with precision I + Σ_c N_c G_c and
// mean precision⁻¹ loadingsᵀ Σ⁻¹ F, where G_c = loadings_cᵀ Σ_c⁻¹ loadings_c (Kenny et al., 2005).
import { SonorantError } from '../../core/errors.js';
import {
  checkFinite,
  checkShape,
  rowOf,
  rowRange,
  zeroMatrix,
  type FloatArray,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { ARRAY_OF } from '../../core/arrays/tensor.js';
import { allocateZeros, type Allocate } from '../../core/work/shared-zeros.js';
import { packedLength, packedProducts } from '../../numeric/cholesky.js';
import { clamp } from '../../numeric/clamp.js';
import { addProduct, multiply } from '../../numeric/multiply.js';
import {
  bytesPerValue,
  copyFloats,
  inPrecision,
  precisionOfData,
  reusableFloats,
  type Precision,
} from '../../numeric/precision.js';
import { addScaledRows, setScaledRows } from '../../numeric/scaled-rows.js';
import { precisionOf } from '../full-gmm/full-gmm.js';
import type { Ubm } from '../statistics/ubm.js';

/** The choice of arithmetic for i-vectors, ISV and JFA. */
export interface ExactOption {
  /** Keeps every product in float64. By default those of a large model are float32, which leaves about five digits. */
  readonly exact?: boolean;
}

/** What the posterior of the factors needs, in the precision that it is to be found in. */
export interface Subspace {
  /** Σ⁻¹ loadings: (components · dimensions) × rank. */
  readonly weighted: Matrix<FloatArray>;
  /** Each component's G, packed. */
  readonly grams: Matrix<FloatArray>;
  /** Its covariances are Σ. */
  readonly noise: Ubm;
}

/** Zeroth- and centred first-order statistics. */
export type Sums<Data = Float64Array> = Readonly<Record<'zeroth' | 'first', Matrix<Data>>>;

/** With fewer values in its loadings, a model is quick in any precision. */
const LEAST_FLOAT32_LOADINGS = 1 << 16;
const BLOCK_BYTES = 36 << 20;
const MOST_BLOCK_ROWS = 252;
const LEAST_BLOCK_ROWS = 24;
const COMPONENTS_A_STEP = 8;

const takeRounded = reusableFloats();

export function precisionFor(loadings: Matrix, { exact }: ExactOption): Precision {
  return exact || loadings.data.length < LEAST_FLOAT32_LOADINGS ? 'float64' : 'float32';
}

/** The memory that one utterance takes while its posterior is found. */
export const bytesPerRow = (means: Matrix, rank: number, precision: Precision = 'float64'): number =>
  bytesPerValue(precision) * (means.data.length + packedLength(rank));

/** Utterances in one product: enough that reading the model does not dominate the time. */
export function blockRows(means: Matrix, rank: number, precision?: Precision, bytes = BLOCK_BYTES): number {
  return clamp(Math.floor(bytes / bytesPerRow(means, rank, precision)), LEAST_BLOCK_ROWS, MOST_BLOCK_ROWS);
}

export function checkLoadings(loadings: Matrix, means: Matrix, where: string): void {
  checkShape(loadings ?? {}, where);
  checkFinite(loadings, where);
  if (loadings.rows === means.data.length) return;
  throw new SonorantError('mismatch', {
    where,
    problem: `There are ${loadings.rows} rows, but the background model has ${means.rows} × ${means.cols} means.`,
    remedy: 'Give a row for each mean.',
  });
}

export function emptySubspace(
  noise: Ubm,
  rank: number,
  precision: Precision,
  allocate: Allocate = allocateZeros,
): Subspace {
  const matrix = (rows: number, cols: number): Matrix<FloatArray> => ({
    rows,
    cols,
    data: new ARRAY_OF[precision](allocate(rows * cols * bytesPerValue(precision))),
  });
  const { rows, data } = noise.means;
  return { weighted: matrix(data.length, rank), grams: matrix(rows, packedLength(rank)), noise };
}

/** Fills in a few components at each step. */
export function* fillSubspace({ weighted, grams, noise }: Subspace, loadings: Matrix): Generator<void> {
  const { rows: components, cols } = noise.means;
  const step = noise.kind === 'gmm' ? COMPONENTS_A_STEP : 1;
  for (let start = 0; start < components && loadings.cols > 0; start += step) {
    const end = Math.min(start + step, components);
    const own = rowRange(loadings, start * cols, end * cols);
    const target = rowRange(weighted, start * cols, end * cols);
    if (noise.kind === 'gmm') {
      const precisions = rowRange(noise.variances, start, end).data.map((variance) => 1 / variance);
      setScaledRows(target.data, own.data, precisions);
    } else copyFloats(target.data, multiply(precisionOf(noise, start).precision, own).data);
    packedProducts(
      inPrecision(own, precisionOfData(target), takeRounded),
      target,
      rowRange(grams, start, end),
    );
    yield;
  }
}

export function prepareSubspace(
  loadings: Matrix,
  noise: Ubm,
  precision: Precision,
  allocate?: Allocate,
): Subspace {
  const subspace = emptySubspace(noise, loadings.cols, precision, allocate);
  Array.from(fillSubspace(subspace, loadings));
  return subspace;
}

/** Each row of factors as a supervector offset. It overwrites `into`, if that is given. */
export function offsetsOf(factors: Matrix, loadings: Matrix<FloatArray>, into?: Matrix): Matrix {
  into?.data.fill(0);
  const rounded = inPrecision(factors, precisionOfData(loadings));
  return addProduct(into ?? zeroMatrix(factors.rows, loadings.rows), rounded, loadings, { transposeB: true });
}

/** F += scale × N · offset, in place. With `starts`, all the rows of a group take that group's offset. */
export function addOffsets(
  { zeroth, first }: Sums,
  offsets: Matrix,
  scale: number,
  starts?: Uint32Array,
): void {
  for (let g = 0; g < offsets.rows; g++) {
    for (let row = starts?.[g] ?? g; row < (starts?.[g + 1] ?? g + 1); row++)
      addScaledRows(rowOf(first, row), rowOf(offsets, g), rowOf(zeroth, row), scale);
  }
}
