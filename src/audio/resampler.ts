// Band-limited interpolation with a Kaiser-windowed sinc (Oppenheim and Schafer, section 7.5).
import { SonorantError } from '../core/errors.js';
import { checkInteger } from '../core/options.js';
import { HIGHEST_SAMPLE_RATE } from './audio.js';
import { chainFilters, greatestCommonDivisor, polyphaseFilter, type Filter } from './filters/fir.js';

export interface Resampler extends Filter {
  /** Outputs for each input. */
  readonly ratio: number;
  outputLength(inputLength: number): number;
}

// The parameters of soxr's high quality. The stopband begins at the lower of the two Nyquist frequencies.
const PASSBAND = 0.913;
const ATTENUATION_DB = 125;

const LARGEST_RATIO = 1024;
/** A ratio with a larger numerator or denominator would need too large a table. */
const MOST_PHASES = 2048;
/** At this oversampling, a quintic through six samples is good to -130 dB. */
const OVERSAMPLING = 16;
/** A cheap filter first drops whole samples, as long as this many are left for each output. */
const DECIMATION_MARGIN = 1.35;
/** A whole number of the kernel's tiles at the usual rates. */
const OUTPUTS_A_PASS = 15360;
const CACHED_RESAMPLERS = 48;

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-12 * sum; k++) {
    term *= (x * x) / (4 * k * k);
    sum += term;
  }
  return sum;
}

/** The edges of the two bands are in cycles per sample at `up` times the input rate. */
function lowPass(pass: number, stop: number, up: number, down: number): Filter {
  const cutoff = (pass + stop) / 2;
  const half = Math.ceil((ATTENUATION_DB - 7.95) / (2.285 * 2 * Math.PI * (stop - pass)) / 2);
  const beta = 0.1102 * (ATTENUATION_DB - 8.7);
  const gain = up / besselI0(beta);
  const response = new Float32Array(2 * half + 1);
  for (let i = 0; i <= half; i++) {
    const sinc = i === 0 ? 2 * cutoff : Math.sin(2 * Math.PI * cutoff * i) / (Math.PI * i);
    response[half - i] = response[half + i] = gain * sinc * besselI0(beta * Math.sqrt(1 - (i / half) ** 2));
  }
  return polyphaseFilter(response, half, up, down);
}

/** Lagrange's polynomial through samples `at` - 2 to `at` + 3, at `at` + t. */
function quintic(samples: Float32Array, at: number, t: number): number {
  const [early, middle, late] = [(t + 2) * (t + 1), t * (t - 1), (t - 2) * (t - 3)];
  return (
    middle * late * (((t + 2) * samples[at - 1]) / 24 - ((t + 1) * samples[at - 2]) / 120) +
    (early * late * (t * samples[at + 1] - (t - 1) * samples[at])) / 12 +
    early * middle * (((t - 2) * samples[at + 3]) / 120 - ((t - 3) * samples[at + 2]) / 24)
  );
}

/** Output m is the input's value at m × `down` / `up`. The input must be oversampled. */
function interpolator(up: number, down: number): Filter {
  // Whole cycles are taken out first, which keeps the products exact.
  const indexOf = (m: number): number => Math.floor(m / up) * down + Math.floor(((m % up) * down) / up);
  return {
    inputRange: (from, to) => [indexOf(from) - 2, indexOf(to - 1) + 4],
    apply({ start, samples }, from, to) {
      const output = new Float32Array(to - from);
      for (let i = 0, at = indexOf(from) - start, rest = ((from % up) * down) % up; i < output.length; i++) {
        output[i] = quintic(samples, at, rest / up);
        const whole = Math.floor((rest + down) / up);
        at += whole;
        rest += down - whole * up;
      }
      return output;
    },
  };
}

function rateFilter(fromRate: number, toRate: number): Filter {
  // In cycles per input sample.
  const nyquist = Math.min(1, toRate / fromRate) / 2;
  const pass = PASSBAND * nyquist;
  const dropped = Math.floor(fromRate / toRate / DECIMATION_MARGIN);
  if (dropped > 1) {
    // Whatever this lets through folds to above `nyquist`, where the next filter removes it.
    const decimator = lowPass(pass, 1 / dropped - nyquist, 1, dropped);
    return chainFilters(decimator, rateFilter(fromRate, toRate * dropped), OUTPUTS_A_PASS);
  }
  const divisor = greatestCommonDivisor(fromRate, toRate);
  const [up, down] = [toRate / divisor, fromRate / divisor];
  if (Math.max(up, down) <= MOST_PHASES) return lowPass(pass / up, nyquist / up, up, down);
  const factor = Math.ceil(OVERSAMPLING * 2 * nyquist);
  const oversampler = lowPass(pass / factor, nyquist / factor, factor, 1);
  return chainFilters(oversampler, interpolator(up, down * factor), OUTPUTS_A_PASS);
}

const cache = new Map<string, Resampler>();

/** The converter between two rates. Output m lies at the time of input m × `fromRate` / `toRate`. */
export function resampler(fromRate: number, toRate: number): Resampler {
  const divisor = greatestCommonDivisor(fromRate, checkInteger('sampleRate', toRate, 1, HIGHEST_SAMPLE_RATE));
  const [up, down] = [toRate / divisor, fromRate / divisor];
  if (Math.max(up, down) > LARGEST_RATIO * Math.min(up, down)) {
    throw new SonorantError('limit', {
      problem: `${fromRate} Hz and ${toRate} Hz are more than ${LARGEST_RATIO} times apart.`,
      remedy: 'Give rates in hertz, such as 16000.',
    });
  }
  const key = `${up}/${down}`;
  const made = cache.get(key) ?? {
    ...rateFilter(down, up),
    ratio: up / down,
    outputLength: (length: number) =>
      Math.floor(length / down) * up + Math.round(((length % down) * up) / down),
  };
  if (cache.size >= CACHED_RESAMPLERS) cache.clear();
  cache.set(key, made);
  return made;
}
