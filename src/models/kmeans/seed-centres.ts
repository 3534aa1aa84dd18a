import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { pickRows, toFloat64, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { keyedRandom } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import { countFrames, sampleFrames, type FrameSource } from '../../em/frame-source.js';
import { assignFrames, prepareCentres } from './kmeans.js';

const LEAST_SAMPLE = 8192;
const SAMPLE_PER_CLUSTER = 24;
/** Trying several candidates for each centre matters most when there are few, and costs most when there are many. */
const CANDIDATES_IN_ALL = 256;

/** Refuses more components than frames. */
export function checkEnoughFrames(source: FrameSource, components: number): void {
  const frames = countFrames(source, components);
  if (frames >= components) return;
  throw new SonorantError('bad-data', {
    problem: `${counted(components, 'component')} cannot be fitted to ${counted(frames, 'frame')}.`,
    remedy: 'Ask for fewer components, or give more data.',
  });
}

/** A seeded sample of the frames, large enough to start `components` from. */
export function startingSample(source: FrameSource, components: number, seed: number): Frames {
  return sampleFrames(source, Math.max(LEAST_SAMPLE, SAMPLE_PER_CLUSTER * components), seed);
}

function drawByWeight(weights: Float32Array, target: number): number {
  let row = 0;
  while (row < weights.length - 1 && (target -= weights[row]) >= 0) row++;
  return row;
}

/** Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is drawn by squared distance from the others. */
export async function seedCentres(
  sample: Frames,
  clusters: number,
  seed: number,
  signal?: AbortSignal,
): Promise<Matrix> {
  const random = keyedRandom(seed, 'k-means++');
  const candidates = Math.min(2 + Math.floor(Math.log(clusters)), Math.ceil(CANDIDATES_IN_ALL / clusters));
  const chosen: number[] = [];
  let nearest: Float32Array = new Float32Array(sample.rows).fill(Infinity);
  let potential = Infinity;

  function tryCentre(row: number): { row: number; distances: Float32Array; total: number } {
    const distances = assignFrames(prepareCentres(pickRows(sample, [row])), sample).squaredDistances;
    let total = 0;
    for (let i = 0; i < distances.length; i++) {
      if (nearest[i] < distances[i]) distances[i] = nearest[i];
      total += distances[i];
    }
    return { row, distances, total };
  }

  while (chosen.length < clusters) {
    await yieldToEvents();
    throwIfCancelled(signal);
    const rows =
      chosen.length === 0
        ? [random.integer(sample.rows)]
        : Array.from({ length: candidates }, () => drawByWeight(nearest, random.uniform() * potential));
    const best = rows.map(tryCentre).reduce((a, b) => (b.total < a.total ? b : a));
    chosen.push(best.row);
    nearest = best.distances;
    potential = best.total;
  }
  return toFloat64(pickRows(sample, chosen));
}
