import { SonorantError } from '../../core/errors.js';
import type { Frames } from '../../core/arrays/matrix.js';
import type { KernelArgument } from '../../numeric/kernel-set.js';
import { callKernel } from '../../numeric/kernels.js';
import { newFrames } from '../frame-memory.js';
import { packFilters, type Filter } from './filters.js';
import { planFourier, unitRoots } from './fourier.js';
import { windowOf, type FrameRun, type Framing } from './framing.js';
import type { FeatureSettings } from '../settings/settings.js';

/** Frames for each kernel call, since WebAssembly copies a call's arrays. */
export const BLOCK_FRAMES = 512;

/** The filter outputs of some frames. */
export interface Spectra {
  readonly values: Frames;
  /** The largest of the values. */
  readonly peak: number;
  /** Each frame's sum of squares before the window, with full scale at 1. */
  readonly energies: Float32Array;
}

export interface SpectrumPlan {
  readonly framing: Framing;
  readonly cols: number;
  /** The arguments of `filter_spectra` that are the same for every block. */
  readonly constants: readonly KernelArgument[];
}

/** What natural logarithms are multiplied by, or 0 if none is taken. */
export function logFactor({ log, power, logGain }: FeatureSettings): number {
  return logGain * { none: 0, ln: 1, log10: Math.LOG10E, db: (20 / power) * Math.LOG10E }[log];
}

export function planSpectra(
  settings: FeatureSettings,
  framing: Framing,
  filters: readonly Filter[],
): SpectrumPlan {
  const { fftSize, length, hop } = framing;
  const constants = [
    ...planFourier(fftSize % 2 === 0 ? fftSize / 2 : fftSize),
    fftSize,
    unitRoots((fftSize >> 2) + 1, (k) => k / fftSize),
    length,
    windowOf(settings, length).map((weight) => weight * settings.sampleScale),
    Number(settings.removeDc),
    settings.preemphasiseFrames ? settings.preemphasis : 0,
    Number(settings.power === 1),
    ...packFilters(filters),
    settings.floor,
    logFactor(settings),
    hop,
  ];
  return { framing, cols: filters.length, constants };
}

export function computeSpectra(
  { framing, cols, constants }: SpectrumPlan,
  runs: readonly FrameRun[],
): Spectra {
  const rows = runs.reduce((sum, run) => sum + run.count, 0);
  const values = newFrames(rows, cols);
  const energies = newFrames(rows, 1).data;
  let peak = -Infinity;
  let row = 0;
  for (const { count, samples } of runs) {
    for (let done = 0; done < count; done += BLOCK_FRAMES) {
      const frames = Math.min(BLOCK_FRAMES, count - done);
      const block = [
        samples.subarray(done * framing.hop),
        values.data.subarray(row * cols),
        energies.subarray(row),
      ];
      peak = Math.max(peak, callKernel('filter_spectra', ...constants, frames, ...block));
      row += frames;
    }
  }
  if (peak === Infinity || energies.includes(NaN) || energies.includes(Infinity)) {
    throw new SonorantError('bad-data', {
      problem: 'The audio holds samples that are not finite, or are far beyond full scale.',
      remedy: 'Repair or replace it.',
    });
  }
  return { values, peak, energies };
}
