// Parameter tables in the layout that kernels/mixture.c reads.
import { zeroMatrix, type Matrix } from '../core/arrays/matrix.js';

const COMPONENT_STEP = 6;
const DIMENSION_STEP = 16;

/** Frames in one kernel call: enough to outweigh copying the tables into WebAssembly. */
export const BLOCK_FRAMES = 4096;

export function paddedComponents(components: number): number {
  return Math.ceil(components / COMPONENT_STEP) * COMPONENT_STEP;
}

/** A components × dimensions table in float32, padded. Spare components hold `spare`. */
export function mixtureTable(
  components: number,
  dimensions: number,
  valueAt: (element: number) => number,
  spare = 0,
): Float32Array {
  const stride = Math.ceil(dimensions / DIMENSION_STEP) * DIMENSION_STEP;
  const table = new Float32Array(paddedComponents(components) * stride).fill(spare, components * stride);
  for (let c = 0; c < components; c++) {
    for (let d = 0; d < dimensions; d++) table[c * stride + d] = valueAt(c * dimensions + d);
  }
  return table;
}

/** The values that `mixtureTable` was given. */
export function unpaddedTable(table: Float32Array, components: number, dimensions: number): Matrix {
  const stride = table.length / paddedComponents(components);
  const values = zeroMatrix(components, dimensions);
  for (let c = 0; c < components; c++)
    values.data.set(table.subarray(c * stride, c * stride + dimensions), c * dimensions);
  return values;
}
