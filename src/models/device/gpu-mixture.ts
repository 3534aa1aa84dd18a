// A Gaussian mixture's E-step on a GPU: float32 within a block of centred frames, and float64 across blocks.
import { zeroMatrix, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { openSession, type OnGpu, type Session } from '../../numeric/onnx/runtime.js';
import { addScaled, sum } from '../../numeric/vectors.js';
import { posteriorGraph } from './posterior-graph.js';

/** A frame's terms are 1 and x, then nothing, each xᵢ², or each xᵢxⱼ for i ≤ j. */
export type Terms = 'linear' | 'squares' | 'products';

/** Each component's log-density is linear in the terms of x − origin. */
export interface GpuMixture {
  readonly origin: Float64Array;
  readonly terms: Terms;
  /** terms × components. */
  readonly coefficients: Frames;
  readonly prune: number;
  /** Whether dropped components are left out of the likelihood too. */
  readonly prunesLikelihood: boolean;
}

export interface TermSums {
  /** components × terms, weighted by posterior. */
  readonly sums: Matrix;
  readonly logLikelihood: number;
  readonly count: number;
}

/** Pruning no more than this is lost in the rounding of float32 log-likelihoods. */
const FAINTEST_PRUNE = 1e-6;
const ROW_FRAMES = 256;
/** No tensor of a block has more values: 128 MiB, which is all that WebGPU promises for one. */
const MOST_VALUES = 1 << 25;
const MOST_FRAMES = 65_536;

/** For each term, the places of its two factors among 1, x₁ … xₙ. */
function factorsOf(terms: Terms, dimensions: number): Tensor<Int32Array>[] {
  const pairs = Array.from({ length: 1 + dimensions }, (_, j) => [0, j]);
  for (let i = 1; terms !== 'linear' && i <= dimensions; i++)
    for (let j = i; j <= (terms === 'squares' ? i : dimensions); j++) pairs.push([i, j]);
  return [0, 1].map((side) => ({
    shape: [pairs.length],
    data: Int32Array.from(pairs, (pair) => pair[side]),
  }));
}

/** The frames in blocks of `size`, and the rest. Each source block is copied before any wait, since it may be reused. */
function* regrouped(blocks: Iterable<Frames>, size: number): Generator<Float32Array[]> {
  let [parts, rows] = [[] as Float32Array[], 0];
  for (const { rows: count, cols, data } of blocks) {
    const full: Float32Array[][] = [];
    for (let start = 0; start < count;) {
      const end = Math.min(start + size - rows, count);
      parts.push(data.slice(start * cols, end * cols));
      [rows, start] = [rows + end - start, end];
      if (rows < size) continue;
      full.push(parts);
      [parts, rows] = [[], 0];
    }
    yield* full;
  }
  if (rows > 0) yield parts;
}

/** The graph's `frames` and `present`, and how many frames that is. */
function padded(parts: readonly Float32Array[], dimensions: number): [Tensor<Float32Array>[], number] {
  const count = sum(parts.map(({ length }) => length)) / dimensions;
  const rows = Math.ceil(count / ROW_FRAMES);
  const length = rows * ROW_FRAMES * dimensions;
  const data = parts[0].length === length ? parts[0] : new Float32Array(length);
  for (let i = 0, at = 0; data !== parts[0] && i < parts.length; at += parts[i++].length)
    data.set(parts[i], at);
  const present = new Float32Array(rows * ROW_FRAMES).fill(1, 0, count);
  const tensors = [
    { shape: [rows, ROW_FRAMES, dimensions], data },
    { shape: [rows, ROW_FRAMES, 1], data: present },
  ];
  return [tensors, count];
}

/** The graphs hold no model, so each thread keeps its own for good. */
const sessions = new Map<string, Promise<Session>>();

function sessionFor({ gpu, runtime }: OnGpu, isPruned: boolean): Promise<Session> {
  const key = `${gpu} ${isPruned}`;
  const session =
    sessions.get(key) ??
    openSession(posteriorGraph(isPruned), 'the GMM', { gpu, runtime, isWhollyOnGpu: true });
  sessions.set(key, session);
  return session;
}

/** Sums the `summed` terms over the blocks. The result does not depend on where they are cut. */
export async function sumTerms(
  mixture: GpuMixture,
  blocks: Iterable<Frames>,
  summed: Terms,
  placement: OnGpu,
  mostFrames: number = MOST_FRAMES,
): Promise<TermSums> {
  const { origin, coefficients, prune } = mixture;
  const isPruned = prune > FAINTEST_PRUNE;
  const { rows: terms, cols: components } = coefficients;
  const dimensions = origin.length;
  const vector = (values: ArrayLike<number>): Tensor<Float32Array> => ({
    shape: [values.length],
    data: Float32Array.from(values),
  });
  const wanted = factorsOf(summed, dimensions);
  const model = [
    vector(origin),
    vector(origin.map((value) => value - Math.fround(value))),
    { shape: [terms, components], data: coefficients.data },
    ...factorsOf(mixture.terms, dimensions),
    ...wanted,
    ...(isPruned ? [vector([prune])] : []),
  ];
  const sums = zeroMatrix(components, wanted[0].data.length);
  const rowValues = Math.max(ROW_FRAMES * Math.max(components, terms), sums.data.length);
  const size = Math.min(Math.max(Math.floor(MOST_VALUES / rowValues), 1) * ROW_FRAMES, mostFrames);

  const session = await sessionFor(placement, isPruned);
  let [logLikelihood, count] = [0, 0];
  for (const parts of regrouped(blocks, size)) {
    const [frames, length] = padded(parts, dimensions);
    const [blockSums, logLikelihoods, logKept] = await session.run([...frames, ...model]);
    addScaled(sums.data, blockSums.data);
    logLikelihood += sum(logLikelihoods.data.subarray(0, length));
    if (isPruned && mixture.prunesLikelihood) logLikelihood += sum(logKept.data.subarray(0, length));
    count += length;
  }
  return { sums, logLikelihood, count };
}
