import type { FloatArray, Matrix } from '../../dist/core/arrays/matrix.js';
import { multiply } from '../../dist/numeric/multiply.js';
import { serve } from '../serve.js';

const [dtype, , , , transposed] = process.argv.slice(2);
const [, rows, depth, cols, , repeats] = process.argv.slice(2).map(Number);

function filled(height: number, width: number, flipped: boolean): Matrix<FloatArray> {
  const data = new (dtype === 'float32' ? Float32Array : Float64Array)(height * width).map((_, i) =>
    Math.sin(i % 1009),
  );
  return flipped ? { rows: width, cols: height, data } : { rows: height, cols: width, data };
}

const options = { transposeA: transposed === 'a', transposeB: transposed === 'b' };
const a = filled(rows, depth, options.transposeA);
const b = filled(depth, cols, options.transposeB);
const sums = filled(rows, cols, false);

// Both sides add into one matrix, so that neither is timed allocating it.
await serve(
  () => {
    for (let i = 0; i < repeats; i++) multiply(a, b, { ...options, addTo: sums });
    return sums.data;
  },
  (data) => data.filter((_, i) => i % 997 === 0),
);
