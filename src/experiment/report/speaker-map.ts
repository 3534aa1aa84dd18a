import { checkFinite, checkShape, rowOf, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { categoriesOf, rowsByCategory, textColumn } from '../../core/text/table.js';
import { clamp } from '../../numeric/clamp.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaled, dot } from '../../numeric/vectors.js';
import { extentOf } from '../../plots/axis.js';
import { haloText, picture, textWidth } from '../../plots/chart.js';
import { GRID, seriesColour } from '../../plots/colours.js';
import { markup, shorten, type Content, type Markup } from '../../plots/markup.js';
import type { RunReport } from './run-report.js';
import { tsne } from './tsne.js';

/** Square pixels of the map for each speaker and each dot, so that a small one is no more crowded. */
const [AREA_A_SPEAKER, AREA_A_POINT] = [5800, 880];
const LEAST_POINTS = 4;

type Point = readonly [x: number, y: number];

export interface SpeakerMap {
  readonly picture: Markup;
  /** How many are drawn. */
  readonly speakers: number;
  readonly utterances: number;
}

function spread<Item>(items: ArrayLike<Item>, most: number): Item[] {
  const length = Math.min(items.length, most);
  return Array.from({ length }, (_, i) => items[Math.floor((i * items.length) / length)]);
}

/** Squared distances between these rows, once they are centred and of unit length. */
function cosineDistances({ cols, data }: Matrix<ArrayLike<number>>, rows: readonly number[]): Matrix {
  const vectors = zeroMatrix(rows.length, cols);
  const mean = new Float64Array(cols);
  rows.forEach((row, i) => {
    for (let col = 0; col < cols; col++) vectors.data[i * cols + col] = data[row * cols + col];
    addScaled(mean, rowOf(vectors, i), 1 / rows.length);
  });
  checkFinite(vectors, 'vectors of the map');
  rows.forEach((_, i) => {
    const vector = rowOf(vectors, i);
    addScaled(vector, mean, -1);
    const length = Math.sqrt(dot(vector, vector)) || 1;
    for (let col = 0; col < cols; col++) vector[col] /= length;
  });
  const cosines = multiply(vectors, vectors, { transposeB: true });
  return { ...cosines, data: cosines.data.map((cosine) => 2 - 2 * cosine) };
}

/** The point closest to all the others, which unlike the mean lies inside a cluster. */
function medoidOf(points: readonly Point[]): Point {
  const totals = points.map(([x, y]) =>
    points.reduce((sum, other) => sum + Math.hypot(other[0] - x, other[1] - y), 0),
  );
  return points[totals.indexOf(Math.min(...totals))];
}

/** Puts each name beside its cluster, where it covers the fewest other names and points. */
function drawNames(names: readonly string[], clusters: readonly Point[][], side: number): Content {
  const placed: { x: number; y: number; half: number }[] = [];
  const points = clusters.flat();
  return names.map((name, speaker) => {
    const half = textWidth(name, 12) / 2;
    const [cx, cy] = medoidOf(clusters[speaker]);
    const offsets = [15, 24].flatMap((gap) => [
      [0, -gap],
      [0, gap],
      [half + gap - 4, 0],
      [4 - half - gap, 0],
    ]);
    const places = offsets.map(([dx, dy]) => ({
      x: clamp(cx + dx, half + 4, side - half - 4),
      y: cy + dy,
      half,
    }));
    const costs = places.map(
      ({ x, y }, order) =>
        20 *
          placed.filter((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 13)
            .length +
        points.filter((point) => Math.abs(point[0] - x) < half + 2 && Math.abs(point[1] - y) < 8).length +
        order / 4,
    );
    const place = places[costs.indexOf(Math.min(...costs))];
    placed.push(place);
    return haloText(name, place.x, place.y + 4, 'middle', seriesColour(speaker));
  });
}

export const canMap = (map: RunReport['map']): map is NonNullable<RunReport['map']> =>
  map !== undefined && map.speakers.length >= LEAST_POINTS;

/** A t-SNE map of an even sample of speakers and of their utterances. */
export function drawSpeakerMap(
  { vectors, speakers }: NonNullable<RunReport['map']>,
  side: number,
): SpeakerMap {
  checkShape({ ...vectors, rows: speakers.length }, 'vectors of the map, one for each of its speakers');
  const categories = categoriesOf(textColumn('speaker', speakers));
  const groups = spread(rowsByCategory(categories), Math.floor(side ** 2 / AREA_A_SPEAKER)).map(
    (rows, _, { length }) => spread(rows, Math.floor(side ** 2 / AREA_A_POINT / length)),
  );
  const rows = groups.flat();
  const layout = tsne(cosineDistances(vectors, rows));
  const [xs, ys] = [0, 1].map((axis) => {
    const values = layout.filter((_, i) => i % 2 === axis);
    const { low, high } = extentOf(values, 0.09);
    return values.map((value) => (side * (value - low)) / (high - low));
  });
  let next = 0;
  const clusters = groups.map((group) => group.map((): Point => [xs[next], ys[next++]]));
  const names = groups.map(([row]) => shorten(speakers[row], 16));
  const dots = clusters.map(
    (points, speaker) =>
      markup`<g fill="${seriesColour(speaker)}"><title>${names[speaker]}</title>${points.map(
        ([x, y]) => markup`<circle cx="${x}" cy="${y}" r="3.4"/>`,
      )}</g>`,
  );
  const content = markup`<rect x=".5" y=".5" width="${side - 1}" height="${side - 1}" fill="none" stroke="${GRID}"/>
    <g fill-opacity=".8" stroke="#fff" stroke-width=".6">${dots}</g><g font-size="12">${drawNames(names, clusters, side)}</g>`;
  return {
    picture: picture(side, side, 'Map of speakers', content),
    speakers: groups.length,
    utterances: rows.length,
  };
}
