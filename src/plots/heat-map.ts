import { SonorantError } from '../core/errors.js';
import { checkShape, type Matrix } from '../core/arrays/matrix.js';
import { clamp } from '../numeric/clamp.js';
import { extentOf, ticksOf } from './axis.js';
import { drawChart, textWidth, type Area, type Chart } from './chart.js';
import { heatColour, MUTED } from './colours.js';
import { markup, type Content, type Markup } from './markup.js';
import { pngAddress } from './png.js';

export interface HeatMap extends Chart {
  /** What the colours measure. */
  readonly valueLabel: string;
  /** How cells that share a pixel are joined. The largest keeps a thin ridge visible. */
  readonly pooling: 'mean' | 'largest';
  /** The values at the two ends of the colour scale, given the extent of the data. */
  readonly scale?: (low: number, high: number) => [number, number];
}

const LEVELS = 255;
/** The last entry is for cells that are not finite. */
const palette = (): number[][] => [
  ...Array.from({ length: LEVELS }, (_, level) => heatColour(level / (LEVELS - 1))),
  [200, 200, 200],
];

/** The matrix as an image of at most this size: its rows run rightward and its columns upward. */
function poolCells(
  { rows, cols, data }: Matrix<ArrayLike<number>>,
  { width, height, pooling }: HeatMap,
): Matrix {
  const across = Math.min(rows, 2 * width);
  const up = Math.min(cols, 2 * height);
  const pooled = new Float64Array(up * across).fill(pooling === 'mean' ? 0 : -Infinity);
  const counts = new Uint32Array(pooled.length);
  const lineOf = Uint32Array.from(
    { length: cols },
    (_, col) => (up - 1 - Math.floor((col * up) / cols)) * across,
  );
  for (let row = 0; row < rows; row++) {
    const x = Math.floor((row * across) / rows);
    for (let col = 0; col < cols; col++) {
      const value = data[row * cols + col];
      if (!Number.isFinite(value)) continue;
      const pixel = lineOf[col] + x;
      pooled[pixel] = pooling === 'mean' ? pooled[pixel] + value : Math.max(pooled[pixel], value);
      counts[pixel]++;
    }
  }
  if (pooling === 'mean') counts.forEach((count, pixel) => (pooled[pixel] /= count));
  return { rows: up, cols: across, data: pooled };
}

function image(pixels: Matrix<Uint8Array>, x: number, width: number, height: number): Markup {
  return markup`<image x="${x}" width="${width}" height="${height}" preserveAspectRatio="none"
    style="image-rendering:pixelated" href="${pngAddress(pixels, palette())}"/>`;
}

function colourBar({ width, height }: Area, label: string, low: number, high: number): Content {
  const ramp = Uint8Array.from({ length: LEVELS }, (_, i) => LEVELS - 1 - i);
  const ticks = ticksOf({ label, low, high }, height / 55);
  const labelAt = Math.min(width + 48 + Math.max(...ticks.map(({ text }) => textWidth(text))), width + 92);
  const texts = ticks.map(
    ({ value, text }) =>
      markup`<text x="${width + 30}" y="${4.5 + (height * (high - value)) / (high - low)}">${text}</text>`,
  );
  return markup`${image({ rows: LEVELS, cols: 1, data: ramp }, width + 12, 13, height)}<g
    fill="${MUTED}">${texts}</g><text transform="translate(${labelAt} ${height / 2}) rotate(-90)"
    text-anchor="middle">${label}</text>`;
}

/** Draws a matrix with its rows along x and its columns up y, and a colour bar. See `drawChart` for the rest. */
export function drawHeatMap(
  matrix: Matrix<ArrayLike<number>>,
  map: HeatMap,
  { marks, around }: { marks?: (area: Area) => Content; around?: (area: Area) => Content } = {},
): Markup {
  checkShape(matrix, map.description);
  if (matrix.data.length === 0) {
    throw new SonorantError('bad-data', {
      problem: `The matrix is ${matrix.rows} × ${matrix.cols}, so there is nothing to draw.`,
      remedy: 'Give at least one frame.',
    });
  }
  const pooled = poolCells(matrix, map);
  const extent = extentOf(pooled.data);
  const [low, high] = map.scale?.(extent.low, extent.high) ?? [extent.low, extent.high];
  const levels = Uint8Array.from(pooled.data, (value) =>
    Number.isFinite(value) ? Math.round((LEVELS - 1) * clamp((value - low) / (high - low), 0, 1)) : LEVELS,
  );
  return drawChart(
    { ...map, margin: { ...map.margin, right: 80 } },
    (area) => [image({ ...pooled, data: levels }, 0, area.width, area.height), marks?.(area)],
    (area) => [colourBar(area, map.valueLabel, low, high), around?.(area)],
  );
}

/** An axis on which cell i is centred at i. */
export function cellAxis(label: string, cells: number): Chart['x'] {
  return { label, low: -0.5, high: cells - 0.5, whole: true };
}
