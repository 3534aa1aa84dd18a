import type { Audio } from '../../audio/audio.js';
import { checkFinite, zeroFrames, type Frames } from '../../core/arrays/matrix.js';
import { checkInteger, checkNumber } from '../../core/options.js';
import { keyedRandom } from '../../core/random.js';
import type { FeatureSettings } from '../settings/settings.js';
import { logFactor } from './spectra.js';
import { checkColumns, shortTimeTransform } from './stft.js';

export interface GriffinLimOptions {
  /** 50 by default. */
  readonly iterations?: number;
  /** 0.99 by default. 0 gives the original algorithm. */
  readonly momentum?: number;
  /** Raises the magnitudes to this power first, which reduces the buzz of a predicted spectrum. 1 by default. */
  readonly sharpen?: number;
  /** Seeds the first phases. */
  readonly seed?: number;
  /** Needed if the settings name no rate. */
  readonly sampleRate?: number;
}

/** Undoes the logarithm, the power and the sample scale. */
function magnitudesOf(linear: Frames, settings: FeatureSettings, sharpen: number): Float32Array {
  const factor = logFactor(settings);
  const shift = settings.logOffset * settings.logGain;
  const magnitudes = linear.data.map((value) => {
    const unlogged = factor === 0 ? Math.max(value, 0) : Math.exp((value - shift) / factor);
    return (unlogged ** (1 / settings.power) / settings.sampleScale) ** sharpen;
  });
  checkFinite({ ...linear, data: magnitudes }, 'magnitudes of the spectrum');
  return magnitudes;
}

/** Gives each bin its magnitude, and the phase of `rebuilt - carry × previous`. */
function project(
  spectrum: Float32Array,
  magnitudes: Float32Array,
  rebuilt: Float32Array,
  previous: Float32Array,
  carry: number,
): void {
  for (let i = 0; i < spectrum.length; i += 2) {
    const re = rebuilt[i] - carry * previous[i];
    const im = rebuilt[i + 1] - carry * previous[i + 1];
    const scale = magnitudes[i >> 1] / (Math.sqrt(re * re + im * im) || 1);
    spectrum[i] = re * scale;
    spectrum[i + 1] = im * scale;
  }
}

/**
 * Audio from a linear spectrum (frames × (fftSize / 2 + 1)) on the scale of `settings`, such as the `linear`
 * array of the `tacotron` preset. Phases come from the fast Griffin-Lim algorithm (Perraudin, Balazs and
 * Søndergaard, 2013), and pre-emphasis is undone. Undo any normalisation first.
 */
export function griffinLim(
  linear: Frames,
  settings: FeatureSettings,
  options: GriffinLimOptions = {},
): Audio {
  const iterations = checkInteger('iterations', options.iterations ?? 50);
  const momentum = checkNumber('momentum', options.momentum ?? 0.99, 0, 1);
  const transform = shortTimeTransform(settings, options.sampleRate);
  checkColumns(linear, transform.bins, 'Give the linear spectrum, not the mel bands.');
  const magnitudes = magnitudesOf(linear, settings, checkNumber('sharpen', options.sharpen ?? 1, 0.1, 10));

  const random = keyedRandom(checkInteger('seed', options.seed ?? 0), 'phases');
  const spectrum = zeroFrames(linear.rows, 2 * linear.cols);
  magnitudes.forEach((magnitude, i) => {
    const phase = random.uniform(0, 2 * Math.PI);
    spectrum.data[2 * i] = magnitude * Math.cos(phase);
    spectrum.data[2 * i + 1] = magnitude * Math.sin(phase);
  });

  let previous: Float32Array = new Float32Array(spectrum.data.length);
  for (let iteration = 0; iteration < iterations; iteration++) {
    const rebuilt = transform.forward(transform.inverse(spectrum)).data;
    project(spectrum.data, magnitudes, rebuilt, previous, momentum / (1 + momentum));
    previous = rebuilt;
  }
  const samples = transform.inverse(spectrum);
  for (let i = 1; i < samples.length; i++) samples[i] += settings.preemphasis * samples[i - 1];
  return { sampleRate: transform.framing.sampleRate, channels: [samples] };
}
