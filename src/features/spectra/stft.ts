import { checkAudio, type Audio } from '../../audio/audio.js';
import { resampleSamples } from '../../audio/resample.js';
import { checkedMix } from '../../audio/warnings.js';
import { SonorantError } from '../../core/errors.js';
import { checkShape, zeroFrames, type Frames } from '../../core/arrays/matrix.js';
import { checkInteger } from '../../core/options.js';
import { planFourier, transformRows } from './fourier.js';
import { createFramer, frameCount, framingOf, windowOf, type Framing } from './framing.js';
import { checkFeatureSettings } from '../settings/setting-rules.js';
import type { FeatureSettings } from '../settings/settings.js';

const BLOCK_ROWS = 32;
/** Where the windows' squares add up to less than this, dividing by them would only amplify errors. */
const LEAST_WINDOW_POWER = 1e-6;

export interface InverseStftOptions {
  /** Needed if the settings name no rate. */
  readonly sampleRate?: number;
  /** Samples to return. By default the fewest that give this many frames. */
  readonly length?: number;
}

/** Both directions, between samples and frames × (real, imaginary) pairs for bins 0 to fftSize / 2. */
export interface ShortTimeTransform {
  readonly framing: Framing;
  readonly bins: number;
  forward(samples: Float32Array): Frames;
  inverse(spectrum: Frames, length?: number): Float32Array;
}

export function checkColumns(frames: Frames, expected: number, remedy: string): void {
  checkShape(frames, 'spectrum');
  if (frames.cols === expected && frames.rows > 0) return;
  const problem = `The spectrum is ${frames.rows} × ${frames.cols}, and these settings need frames × ${expected}.`;
  throw new SonorantError('bad-data', { problem, remedy });
}

export function shortTimeTransform(settings: FeatureSettings, sampleRate?: number): ShortTimeTransform {
  const framing = framingOf(checkFeatureSettings(settings), sampleRate);
  const { fftSize: size, length, hop, firstSample } = framing;
  const bins = (size >> 1) + 1;
  const window = windowOf(settings, length);
  const plan = planFourier(size);
  const lead = (size - length) >> 1; // the window sits in the middle of the transform
  const work = new Float32Array(BLOCK_ROWS * 2 * size);

  function forward(audio: Float32Array): Frames {
    const spectrum = zeroFrames(frameCount(framing, audio.length), 2 * bins);
    let done = 0;
    for (const { count, samples } of createFramer(framing)(audio, true)) {
      for (let first = 0; first < count; first += BLOCK_ROWS) {
        const rows = Math.min(BLOCK_ROWS, count - first);
        work.fill(0);
        for (let row = 0; row < rows; row++) {
          const [from, to] = [(first + row) * hop, 2 * (row * size + lead)];
          for (let i = 0; i < length; i++) work[to + 2 * i] = samples[from + i] * window[i];
        }
        transformRows(plan, rows, work);
        for (let row = 0; row < rows; row++) {
          spectrum.data.set(work.subarray(2 * row * size, 2 * (row * size + bins)), 2 * bins * done++);
        }
      }
    }
    return spectrum;
  }

  // A real frame is the real part of the transform of its conjugate bins, each counted for its mirror image too.
  function loadConjugates({ data }: Frames, first: number, rows: number): void {
    work.fill(0);
    for (let row = 0; row < rows; row++) {
      const [from, to] = [2 * (first + row) * bins, 2 * row * size];
      for (let k = 0; k < bins; k++) {
        const weight = (k === 0 || 2 * k === size ? 1 : 2) / size;
        work[to + 2 * k] = weight * data[from + 2 * k];
        work[to + 2 * k + 1] = -weight * data[from + 2 * k + 1];
      }
    }
  }

  function inverse(
    spectrum: Frames,
    total = Math.max(framing.leastSamples + (spectrum.rows - 1) * hop, 1),
  ): Float32Array {
    const samples = new Float32Array(total);
    const windowPower = new Float32Array(total);
    for (let first = 0; first < spectrum.rows; first += BLOCK_ROWS) {
      const rows = Math.min(BLOCK_ROWS, spectrum.rows - first);
      loadConjugates(spectrum, first, rows);
      transformRows(plan, rows, work);
      for (let row = 0; row < rows; row++) {
        const [from, to] = [2 * (row * size + lead), firstSample + (first + row) * hop];
        for (let i = Math.max(-to, 0), end = Math.min(length, total - to); i < end; i++) {
          samples[to + i] += window[i] * work[from + 2 * i];
          windowPower[to + i] += window[i] * window[i];
        }
      }
    }
    for (let i = 0; i < total; i++) samples[i] /= Math.max(windowPower[i], LEAST_WINDOW_POWER);
    return samples;
  }

  return { framing, bins, forward, inverse };
}

/**
 * The complex short-time Fourier transform, as librosa's: a row for each frame, with the real and imaginary
 * parts of bins 0 to fftSize / 2 in turn. Only the settings' rate, window, hop, edges and fftSize apply.
 */
export function stft(audio: Audio, settings: FeatureSettings): Frames {
  checkAudio(audio);
  const transform = shortTimeTransform(settings, audio.sampleRate);
  return transform.forward(
    resampleSamples(checkedMix(audio), audio.sampleRate, transform.framing.sampleRate),
  );
}

/** The audio whose `stft` is nearest to a spectrum in least squares (Griffin and Lim, 1984, equation 6). */
export function inverseStft(
  spectrum: Frames,
  settings: FeatureSettings,
  options: InverseStftOptions = {},
): Audio {
  const transform = shortTimeTransform(settings, options.sampleRate);
  checkColumns(spectrum, 2 * transform.bins, 'Give what stft returns for the same settings.');
  if (options.length !== undefined) checkInteger('length', options.length, 1, 2 ** 30);
  return {
    sampleRate: transform.framing.sampleRate,
    channels: [transform.inverse(spectrum, options.length)],
  };
}
