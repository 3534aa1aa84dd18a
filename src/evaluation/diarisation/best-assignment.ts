import type { Matrix } from '../../core/arrays/matrix.js';
import { transpose } from '../../numeric/vectors.js';

/**
 * The column of each row, or -1, such that no column is used twice and the sum is greatest. This is the
 * Hungarian method by shortest augmenting paths, in rows² × columns steps for the fewer as rows.
 */
export function bestAssignment(gains: Matrix): Int32Array {
  const { rows, cols, data } = gains;
  const columnOf = new Int32Array(rows).fill(-1);
  if (rows > cols) {
    bestAssignment(transpose(gains)).forEach((row, column) => (columnOf[row] = column));
    return columnOf;
  }
  const rowOf = new Int32Array(cols).fill(-1);
  const [rowPrices, columnPrices] = [new Float64Array(rows), new Float64Array(cols)];
  for (let first = 0; first < rows; first++) {
    const distances = new Float64Array(cols).fill(Infinity);
    const cameFrom = new Int32Array(cols);
    const isSettled = new Uint8Array(cols);
    let [row, column, reached] = [first, -1, 0];
    while (row >= 0) {
      column = -1;
      for (let j = 0; j < cols; j++) {
        if (isSettled[j]) continue;
        const distance = reached - data[row * cols + j] - rowPrices[row] - columnPrices[j];
        if (distance < distances[j]) [distances[j], cameFrom[j]] = [distance, row];
        const isNearer = column < 0 || distances[j] < distances[column];
        if (isNearer || (distances[j] === distances[column] && rowOf[j] < 0 && rowOf[column] >= 0))
          column = j;
      }
      isSettled[column] = 1;
      [row, reached] = [rowOf[column], distances[column]];
    }
    rowPrices[first] += reached;
    for (let j = 0; j < cols; j++) {
      if (!isSettled[j] || rowOf[j] < 0) continue;
      rowPrices[rowOf[j]] += reached - distances[j];
      columnPrices[j] -= reached - distances[j];
    }
    while (column >= 0) {
      row = rowOf[column] = cameFrom[column];
      [columnOf[row], column] = [column, columnOf[row]];
    }
  }
  return columnOf;
}
