import { SonorantError } from '../../core/errors.js';
import { encodeFloat16, LARGEST_FLOAT16 } from '../../core/arrays/float16.js';
import type { FloatArray, Matrix } from '../../core/arrays/matrix.js';
import { reusable } from '../../core/arrays/reusable.js';
import { isShape, toNumbers } from '../../core/io/ranged-array.js';
import {
  ARRAY_OF,
  dtypeOf,
  elementCount,
  isTypedArray,
  type Dtype,
  type NumberArray,
  type Tensor,
  type TypedArray,
} from '../../core/arrays/tensor.js';
import { formatCount } from '../../core/text/text.js';
import { firstNonFinite } from '../../numeric/samples.js';
import { STORE_DTYPES, type StoreDtype } from '../store.js';

/** Rows to store: a matrix, or a tensor whose first axis is the rows. Name a `dtype` only for float16 bits. */
export type StoreRows = Matrix<NumberArray> | (Tensor & { readonly dtype?: Dtype });

/** The shape and type of rows from a caller, checked. */
export function describeRows(rows: StoreRows): Tensor & { readonly dtype: Dtype } {
  const { data } = rows;
  const shape = 'shape' in rows ? rows.shape : [rows.rows, rows.cols];
  if (isTypedArray(data) && isShape(shape) && shape.length > 0 && elementCount(shape) === data.length) {
    const isHalf = 'dtype' in rows && rows.dtype === 'float16' && data instanceof Uint16Array;
    return { shape, data, dtype: isHalf ? 'float16' : dtypeOf(data) };
  }
  throw new SonorantError('bad-data', {
    problem: `The data is not a typed array that fills the shape [${String(shape)}].`,
    remedy: 'Give { rows, cols, data } or { shape, data }, with data such as a Float32Array.',
  });
}

/** The type that a store keeps such values in unless told otherwise. */
export function storeDtypeFor(dtype: Dtype): StoreDtype {
  return STORE_DTYPES.find((known) => known === dtype) ?? 'int32';
}

function refuseValue(value: number, dtype: StoreDtype): never {
  const range = dtype === 'float16' ? `, which ends at ${formatCount(LARGEST_FLOAT16)}` : '';
  throw new SonorantError('bad-option', {
    problem: `The value ${value} does not fit in ${dtype}${range}.`,
    remedy: `Store it as ${dtype === 'float16' ? 'float32' : 'float64'}.`,
  });
}

const takeRounded = reusable(Float32Array);

/**
 * Converts values. Floats round; a value that would overflow, or change as an integer, is refused. If the result
 * `isBrief`, the next call may overwrite it.
 */
export function convertValues(data: TypedArray, from: Dtype, to: StoreDtype, isBrief = false): TypedArray {
  if (from === to) return data;
  const values = toNumbers(data, from);
  if (to === 'float16') {
    const bits = encodeFloat16(values);
    for (let i = 0; i < bits.length; i++) {
      if ((bits[i] & 0x7fff) === 0x7c00 && Number.isFinite(values[i])) refuseValue(values[i], to);
    }
    return bits;
  }
  const converted =
    isBrief && to === 'float32' ? takeRounded(values.length) : new ARRAY_OF[to](values.length);
  converted.set(values);
  const isFloat = to.startsWith('float');
  if (isFloat && firstNonFinite(converted as FloatArray) < 0) return converted;
  for (let i = 0; i < values.length; i++) {
    const lost = isFloat
      ? Number.isFinite(values[i]) && !Number.isFinite(converted[i])
      : converted[i] !== values[i];
    if (lost) refuseValue(values[i], to);
  }
  return converted;
}
