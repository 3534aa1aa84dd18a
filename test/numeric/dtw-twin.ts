import { rowOf, type Frames } from '../../src/core/arrays/matrix.js';

/** The textbook formulas, in float64. */
export function plainDistance(a: Float32Array, b: Float32Array, distance: string) {
  const sum = (term: (p: number, q: number) => number) => a.reduce((total, p, k) => total + term(p, b[k]), 0);
  if (distance === 'euclidean') return Math.sqrt(sum((p, q) => (p - q) ** 2));
  if (distance === 'kl') return sum((p, q) => (p - q) * Math.log((p + 1e-6) / (q + 1e-6))) / 2;
  const cosine = sum((p, q) => p * q) / Math.sqrt(sum((p) => p * p) * sum((_, q) => q * q));
  return distance === 'cosine' ? 1 - cosine : Math.acos(Math.max(-1, Math.min(1, cosine))) / Math.PI;
}

export function plainDtw(x: Frames, y: Frames, distance: string, band = Infinity) {
  const total = Array.from({ length: x.rows + 1 }, () => new Float64Array(y.rows + 1).fill(Infinity));
  total[0][0] = 0;
  for (let i = 0; i < x.rows; i++) {
    for (let j = 0; j < y.rows; j++) {
      if (j - i > band + Math.max(y.rows - x.rows, 0) || i - j > band + Math.max(x.rows - y.rows, 0))
        continue;
      const before = Math.min(total[i][j], total[i + 1][j], total[i][j + 1]);
      total[i + 1][j + 1] = before + plainDistance(rowOf(x, i), rowOf(y, j), distance);
    }
  }
  const path1: number[] = [];
  const path2: number[] = [];
  for (let i = x.rows - 1, j = y.rows - 1; i >= 0 && j >= 0;) {
    path1.unshift(i);
    path2.unshift(j);
    const options = [total[i][j], total[i + 1][j], total[i][j + 1]];
    const move = options.indexOf(Math.min(...options));
    if (move !== 1) i--;
    if (move !== 2) j--;
  }
  const cost = total[x.rows][y.rows];
  return { cost, normalisedCost: cost / path1.length, path1, path2 };
}
