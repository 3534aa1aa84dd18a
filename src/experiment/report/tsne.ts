// Exact t-SNE (van der Maaten and Hinton, 2008). Its time is quadratic, so it is for a few hundred points.
import type { Matrix } from '../../core/arrays/matrix.js';
import { keyedRandom } from '../../core/random.js';

const PERPLEXITY = 18;
const STEPS = 170;
/** For the first steps attraction is exaggerated, so that clusters form before they spread. */
const EARLY_STEPS = 60;
const EXAGGERATION = 6;

/** Row i holds the chance that point i picks each other point as its neighbour. */
function neighbourChances({ rows: count, data }: Matrix): Float64Array {
  const chances = new Float64Array(count * count);
  const wantedEntropy = Math.log(Math.max(Math.min(PERPLEXITY, (count - 1) / 3), 1));
  for (let i = 0; i < count; i++) {
    const distances = data.slice(i * count, (i + 1) * count);
    distances[i] = Infinity;
    const nearest = Math.min(...distances);
    const row = chances.subarray(i * count, (i + 1) * count);
    let total = 0;
    // Bisects the logarithm of the Gaussian's precision.
    for (let logPrecision = 4, step = 8; step > 0.05; step /= 2) {
      const precision = Math.exp(logPrecision);
      let weighted = 0;
      total = 0;
      for (let j = 0; j < count; j++) {
        const exponent = precision * (distances[j] - nearest);
        row[j] = exponent < 20 ? Math.exp(-exponent) : 0;
        total += row[j];
        if (row[j] > 0) weighted += row[j] * exponent;
      }
      logPrecision += Math.log(total) + weighted / total > wantedEntropy ? step : -step;
    }
    for (let j = 0; j < count; j++) row[j] /= total;
  }
  return chances;
}

/** Adds the pull and the unnormalised push on each point, and returns the push's normaliser. */
function addForces(
  points: Float64Array,
  affinities: Float64Array,
  pull: Float64Array,
  push: Float64Array,
): number {
  let total = 0;
  for (let i = 0, pair = 0; i < points.length; i += 2) {
    const x = points[i];
    const y = points[i + 1];
    let pullX = 0;
    let pullY = 0;
    let pushX = 0;
    let pushY = 0;
    for (let j = 0; j < i; j += 2) {
      const dx = x - points[j];
      const dy = y - points[j + 1];
      const closeness = 1 / (1 + dx * dx + dy * dy);
      const attraction = affinities[pair++] * closeness;
      const repulsion = closeness * closeness;
      total += closeness;
      pullX += attraction * dx;
      pullY += attraction * dy;
      pushX += repulsion * dx;
      pushY += repulsion * dy;
      pull[j] -= attraction * dx;
      pull[j + 1] -= attraction * dy;
      push[j] -= repulsion * dx;
      push[j + 1] -= repulsion * dy;
    }
    pull[i] += pullX;
    pull[i + 1] += pullY;
    push[i] += pushX;
    push[i + 1] += pushY;
  }
  return 2 * total;
}

/** Places two or more points in a plane, as x and y in turn, given squared distances of the order of 1. */
export function tsne(squaredDistances: Matrix): Float64Array {
  const count = squaredDistances.rows;
  const chances = neighbourChances(squaredDistances);
  const affinities = new Float64Array((count * (count - 1)) / 2);
  for (let i = 0, pair = 0; i < count; i++) {
    for (let j = 0; j < i; j++)
      affinities[pair++] = (chances[i * count + j] + chances[j * count + i]) / (2 * count);
  }
  const random = keyedRandom(0, 'speaker map');
  const points = Float64Array.from({ length: 2 * count }, () => 0.01 * random.normal());
  const [velocity, pull, push] = [0, 1, 2].map(() => new Float64Array(2 * count));
  for (let step = 0; step < STEPS; step++) {
    const exaggeration = step < EARLY_STEPS ? EXAGGERATION : 1;
    const normaliser = addForces(points, affinities, pull.fill(0), push.fill(0));
    // The largest stable step is about count / exaggeration (Belkina et al., 2019).
    const rate = count / exaggeration;
    for (let i = 0; i < points.length; i++) {
      velocity[i] = 0.8 * velocity[i] - rate * (exaggeration * pull[i] - push[i] / normaliser);
      points[i] += velocity[i];
    }
  }
  return points;
}
