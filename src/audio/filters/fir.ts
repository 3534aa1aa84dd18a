import { withHugePages } from '../../core/arrays/huge-pages.js';
import { reusable } from '../../core/arrays/reusable.js';
import { callKernel } from '../../numeric/kernels.js';

/** Part of a signal, starting at sample `start`. The signal is taken to be zero everywhere else. */
export interface Excerpt {
  readonly start: number;
  readonly samples: Float32Array;
}

/** A linear filter, any of whose outputs can be computed alone and always comes out the same. */
export interface Filter {
  /** The inputs that outputs `from` to `to` depend on. The first may be negative. */
  inputRange(from: number, to: number): [number, number];
  /** Outputs `from` to `to`. A filter may put them in the memory that `allocate` gives. */
  apply(input: Excerpt, from: number, to: number, allocate?: (length: number) => Float32Array): Float32Array;
}

const newSamples = (length: number): Float32Array => withHugePages(new Float32Array(length));

/** As in kernels/resample.c. */
const GROUP = 32;
const TILE_ROWS = 6;
const INPUTS_A_CALL = 1 << 15;

/** One filter after another, `step` outputs at a time so that the signal between them stays small. */
export function chainFilters(first: Filter, second: Filter, step: number): Filter {
  const [between, after] = [reusable(Float32Array), reusable(Float32Array)];
  return {
    inputRange: (from, to) => first.inputRange(...second.inputRange(from, to)),
    apply(input, from, to, allocate = newSamples) {
      const output = allocate(to - from);
      for (let start = from; start < to; start += step) {
        const end = Math.min(to, start + step);
        const needed = second.inputRange(start, end);
        const samples = first.apply(input, ...needed, between);
        output.set(second.apply({ start: needed[0], samples }, start, end, after), start - from);
      }
      return output;
    },
  };
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

const takePadded = reusable(Float32Array);

/** The next call may overwrite it. */
function zeroPadded({ start, samples }: Excerpt, from: number, length: number): Float32Array {
  const at = from - start;
  if (at >= 0 && at + length <= samples.length) return samples.subarray(at, at + length);
  const padded = takePadded(length).fill(0);
  if (at + length > 0) padded.set(samples.subarray(Math.max(at, 0), at + length), Math.max(-at, 0));
  return padded;
}

/**
 * output[m] = Σ input[n] response[centre + m × down - n × up]: the input with `up` - 1 zeros after each
 * sample, convolved with `response`, keeping one sample in `down`.
 */
export function polyphaseFilter(
  response: ArrayLike<number>,
  centre: number,
  up: number,
  down: number,
): Filter {
  // A short cycle is repeated until it fills whole groups.
  const repeats = up < 8 * GROUP ? GROUP / greatestCommonDivisor(up, GROUP) : 1;
  const [period, advance] = [up * repeats, down * repeats];
  const firstInput = (output: number): number =>
    Math.ceil((centre + output * down - response.length + 1) / up);
  const lastInput = (output: number): number => Math.floor((centre + output * down) / up);
  const lead = firstInput(0);
  const offsets = Int32Array.from(
    { length: Math.ceil(period / GROUP) },
    (_, g) => firstInput(g * GROUP) - lead,
  );
  const taps = Math.ceil((response.length + (GROUP - 1) * down) / up);
  const reach = offsets[offsets.length - 1] + taps;

  const tables = new Float32Array(offsets.length * taps * GROUP);
  offsets.forEach((offset, group) => {
    for (let tap = 0, at = group * taps * GROUP; tap < taps; tap++) {
      let index = centre + group * GROUP * down - (lead + offset + tap) * up;
      for (let lane = 0; lane < GROUP; lane++, at++, index += down)
        if (index >= 0 && index < response.length) tables[at] = response[index];
    }
  });

  const periodsACall = TILE_ROWS * Math.ceil(INPUTS_A_CALL / advance / TILE_ROWS);
  return {
    inputRange: (from, to) => [firstInput(from), lastInput(to - 1) + 1],
    apply(input, from, to, allocate = newSamples) {
      const [first, last] = [Math.floor(from / period), Math.ceil(to / period)];
      const output = allocate((last - first) * period);
      for (let row = first; row < last; row += periodsACall) {
        const rows = Math.min(periodsACall, last - row);
        const samples = zeroPadded(input, row * advance + lead, (rows - 1) * advance + reach);
        const target = output.subarray((row - first) * period);
        callKernel('polyphase_fir', rows, period, advance, taps, reach, offsets, tables, samples, target);
      }
      return output.subarray(from - first * period, to - first * period);
    },
  };
}
