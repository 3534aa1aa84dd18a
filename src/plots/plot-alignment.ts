import { SonorantError } from '../core/errors.js';
import type { Matrix } from '../core/arrays/matrix.js';
import { plotFrame, polyline, type PlotOptions } from './chart.js';
import { INK } from './colours.js';
import { cellAxis, drawHeatMap } from './heat-map.js';
import { shorten } from './markup.js';

export interface AlignmentPlotOptions extends PlotOptions {
  /** What to call the two sequences. */
  readonly names?: readonly [string, string];
}

export interface AttentionPlotOptions extends PlotOptions {
  /** The symbol at each encoder step, shown in place of its number if all of them fit. */
  readonly symbols?: ArrayLike<string>;
}

/** SVG of a DTW path over its distances, which have a row for each frame of the first sequence. */
export function plotAlignment(
  distances: Matrix<ArrayLike<number>>,
  { path1, path2 }: { readonly path1: ArrayLike<number>; readonly path2: ArrayLike<number> },
  options: AlignmentPlotOptions = {},
): string {
  const steps = Array.from(path1, (row, step) => [row, path2[step]]);
  const inside = ([row, col]: number[]): boolean =>
    row >= 0 && row < distances.rows && col >= 0 && col < distances.cols;
  if (path1.length !== path2.length || !steps.every(inside)) {
    throw new SonorantError('bad-data', {
      problem: `The path does not lie within the ${distances.rows} × ${distances.cols} distances.`,
      remedy: 'Give equally long paths: path1 of rows and path2 of columns.',
    });
  }
  const [first, second] = options.names ?? ['the first sequence', 'the second sequence'];
  return drawHeatMap(
    distances,
    {
      ...plotFrame(options, 640, 540),
      description: 'Distances between frames, and the path that aligns them',
      x: cellAxis(`Frame of ${first}`, distances.rows),
      y: cellAxis(`Frame of ${second}`, distances.cols),
      valueLabel: 'Distance',
      pooling: 'mean',
    },
    {
      marks: ({ x, y }) => {
        const points = steps.map(([row, col]) => [x(row), y(col)] as const);
        return [polyline(points, INK, 4.5), polyline(points, '#fff', 2.5)];
      },
    },
  ).source;
}

/** SVG of attention weights, decoder steps × encoder steps. A model that has learnt to align shows a diagonal. */
export function plotAttention(
  weights: Matrix<ArrayLike<number>>,
  options: AttentionPlotOptions = {},
): string {
  const { symbols } = options;
  if (symbols && symbols.length !== weights.cols) {
    throw new SonorantError('bad-data', {
      problem: `There are ${symbols.length} symbols for ${weights.cols} encoder steps.`,
      remedy: 'Give a symbol for each column of the weights.',
    });
  }
  const neededHeight = 100 + 13 * (symbols?.length ?? 0);
  const frame = plotFrame(options, 720, neededHeight <= 1200 ? Math.max(neededHeight, 480) : 480);
  const ticks =
    symbols && neededHeight <= frame.height
      ? Array.from(symbols, (symbol, value) => ({ value, text: shorten(symbol, 12) }))
      : undefined;
  return drawHeatMap(weights, {
    ...frame,
    description: 'Attention weights',
    x: cellAxis('Decoder step', weights.rows),
    y: { ...cellAxis('Encoder step', weights.cols), ticks },
    valueLabel: 'Weight',
    pooling: 'largest',
    scale: (low, high) => [Math.min(low, 0), high],
  }).source;
}
