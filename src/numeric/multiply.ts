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

type Transposes = Pick<MultiplyOptions<never>, 'transposeA' | 'transposeB'>;

/** What the kernel does with its target. `addWidened` is for float32 operands and a float64 target. */
const TARGET = { overwrite: 0, add: 1, addWidened: 2 } as const;

function product<Data extends FloatArray>(
  a: Matrix<FloatArray>,
  b: Matrix<FloatArray>,
  { transposeA = false, transposeB = false, scale = 1 }: Transposes & { readonly scale?: number },
  given: Matrix<Data> | undefined,
  mode: keyof typeof TARGET,
): Matrix<Data> {
  const [rows, depth] = transposeA ? [a.cols, a.rows] : [a.rows, a.cols];
  const [bDepth, cols] = transposeB ? [b.cols, b.rows] : [b.rows, b.cols];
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
  if (depth === 0 && mode === 'overwrite') result.data.fill(0);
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
    TARGET[mode],
    a.data,
    b.data,
    result.data,
  );
  return result;
}

/**
 * a b, in the precision of its operands. Each element is summed in one fixed order, so a row's result does
 * not depend on which other rows are in the call.
 */
export function multiply<Data extends FloatArray>(
  a: Matrix<Data>,
  b: Matrix<Data>,
  options: MultiplyOptions<Data> = {},
): Matrix<Data> {
  return product(a, b, options, options.addTo ?? options.into, options.addTo ? 'add' : 'overwrite');
}

/** sums += a b, in place. With float32 operands, runs of up to 256 terms are summed in float32, and those in float64. */
export function addProduct(
  sums: Matrix,
  a: Matrix<FloatArray>,
  b: Matrix<FloatArray>,
  transposes: Transposes = {},
): Matrix {
  return product(a, b, transposes, sums, a.data instanceof Float32Array ? 'addWidened' : 'add');
}
