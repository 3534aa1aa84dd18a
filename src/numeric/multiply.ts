import { withHugePages } from '../core/arrays/huge-pages.js';
import type { FloatArray, Matrix } from '../core/arrays/matrix.js';
import { callKernel } from './kernels.js';

export interface MultiplyOptions<Data> {
  readonly transposeA?: boolean;
  readonly transposeB?: boolean;
  /** Multiplies the product. */
  readonly scale?: number;
  /** A matrix to add the product to, in place. It is returned, and must not overlap a or b. */
  readonly addTo?: Matrix<Data>;
  /** The same for a matrix to overwrite. */
  readonly into?: Matrix<Data>;
}

/**
 * a b, in the precision of its operands. Each element is summed in one fixed order, so a row's result does
 * not depend on which other rows are in the call.
 */
export function multiply<Data extends FloatArray>(
  a: Matrix<Data>,
  b: Matrix<Data>,
  { transposeA = false, transposeB = false, scale = 1, addTo, into }: MultiplyOptions<Data> = {},
): Matrix<Data> {
  const [rows, depth] = transposeA ? [a.cols, a.rows] : [a.rows, a.cols];
  const [bDepth, cols] = transposeB ? [b.cols, b.rows] : [b.rows, b.cols];
  const given = addTo ?? into;
  if (depth !== bDepth || (given && (given.rows !== rows || given.cols !== cols))) {
    const target = given ? ` into ${given.rows} × ${given.cols}` : '';
    throw new RangeError(`Cannot multiply ${rows} × ${depth} by ${bDepth} × ${cols}${target}.`);
  }
  const single = a.data instanceof Float32Array;
  const result = given ?? {
    rows,
    cols,
    data: withHugePages(new (single ? Float32Array : Float64Array)(rows * cols)) as Data,
  };
  if (depth === 0 && !addTo) result.data.fill(0);
  if (rows * cols * depth === 0) return result;
  callKernel(
    single ? 'product_f32' : 'product_f64',
    rows,
    cols,
    depth,
    transposeA ? 1 : a.cols,
    transposeA ? a.cols : 1,
    transposeB ? 1 : b.cols,
    transposeB ? b.cols : 1,
    scale,
    addTo ? 1 : 0,
    a.data,
    b.data,
    result.data,
  );
  return result;
}
