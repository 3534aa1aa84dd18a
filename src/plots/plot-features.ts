import type { Audio } from '../audio/audio.js';
import { SonorantError } from '../core/errors.js';
import type { Matrix } from '../core/arrays/matrix.js';
import { computeFeatures } from '../features/compute-features.js';
import { frameTiming, type FeatureTiming } from '../features/spectra/framing.js';
import { featureSettings } from '../features/settings/presets.js';
import { clamp } from '../numeric/clamp.js';
import { extentOf, type Axis } from './axis.js';
import { plotFrame, type Area, type PlotOptions } from './chart.js';
import { GRID, MUTED, ORANGE } from './colours.js';
import { cellAxis, drawHeatMap } from './heat-map.js';
import { markup, type Content } from './markup.js';

/** @inline */
type Timing = Pick<FeatureTiming, 'frameShift' | 'firstCentre'>;

export interface FeaturePlotOptions extends PlotOptions {
  /** Labels the axis in seconds, and not in frames. */
  readonly timing?: Timing;
  /** A value for each frame, 0 where there is no speech. Drawn as a strip above the matrix. */
  readonly speech?: ArrayLike<number>;
  /** Gives each dimension a mean of 0 and a deviation of 1, so that large ones do not hide the others. */
  readonly standardise?: boolean;
  /** Draws base-10 logarithms, down to 8 below the largest. For powers and magnitudes. */
  readonly log?: boolean;
}

export interface SpectrogramPlotOptions extends PlotOptions {
  /** Whether to mark what the speech detector of the `speaker` preset keeps. Default true. */
  readonly detectSpeech?: boolean;
  /** The time of the first sample, in seconds. Default 0. */
  readonly start?: number;
}

const STRIP_HEIGHT = 16;
const DECIBELS_SHOWN = 70;
/** The colour scale goes no lower, so that silence is dark. */
const QUIETEST_TOP = -60;
const DECADES_SHOWN = 8;
/** A long recording gets a longer hop: no plot is wider than this. */
const MOST_SPECTRA = 16_000;

function timeAxis(frames: number, { frameShift, firstCentre }: Timing): Axis {
  const low = firstCentre - frameShift / 2;
  return { label: 'Time (s)', low, high: low + frames * frameShift };
}

/** A strip above the plot, filled where most frames are speech. `frames` is the mask's span on the x axis. */
function speechStrip(speech: ArrayLike<number>, frames: Axis, { x, width }: Area): Content {
  const cells = Math.min(speech.length, 2 * Math.ceil(width));
  const votes = new Int32Array(cells + 1);
  for (let frame = 0; frame < speech.length; frame++)
    votes[Math.floor((frame * cells) / speech.length)] += speech[frame] ? 1 : -1;
  const edge = (cell: number): number =>
    clamp(x(frames.low + ((frames.high - frames.low) * cell) / cells), 0, width);
  const stretches: Content[] = [];
  for (let cell = 0, start = 0; cell <= cells; cell++) {
    if (votes[cell] > 0) continue;
    if (cell > start) stretches.push(markup`M${edge(start)} -14H${edge(cell)}v10H${edge(start)}z`);
    start = cell + 1;
  }
  return markup`<rect y="-14" width="${width}" height="10" fill="${GRID}"/><path d="${stretches}"
    fill="${ORANGE}"/><text x="${width + 12}" y="-8" fill="${MUTED}">speech</text>`;
}

function logarithms({ rows, cols, data }: Matrix<ArrayLike<number>>): Matrix<Float32Array> {
  const floor = extentOf(data).high / 10 ** DECADES_SHOWN;
  return { rows, cols, data: Float32Array.from(data, (value) => Math.log10(Math.max(value, floor))) };
}

function standardised({ rows, cols, data }: Matrix<ArrayLike<number>>): Matrix<Float32Array> {
  const result = new Float32Array(rows * cols);
  for (let col = 0; col < cols; col++) {
    const values = Float64Array.from({ length: rows }, (_, row) => data[row * cols + col]);
    const finite = values.filter(Number.isFinite);
    const mean = finite.reduce((sum, value) => sum + value, 0) / finite.length;
    const deviation =
      Math.sqrt(finite.reduce((sum, value) => sum + (value - mean) ** 2, 0) / finite.length) || 1;
    values.forEach((value, row) => (result[row * cols + col] = (value - mean) / deviation));
  }
  return { rows, cols, data: result };
}

/** SVG of any frames × dimensions matrix. Cells that are not finite are grey. */
export function plotFeatures(features: Matrix<ArrayLike<number>>, options: FeaturePlotOptions = {}): string {
  const { timing, speech, standardise, log } = options;
  if (speech && speech.length !== features.rows) {
    throw new SonorantError('bad-data', {
      problem: `The speech mask has ${speech.length} values for ${features.rows} frames.`,
      remedy: 'Give one for each frame.',
    });
  }
  const x = timing ? timeAxis(features.rows, timing) : cellAxis('Frame', features.rows);
  const values = log ? logarithms(features) : features;
  return drawHeatMap(
    standardise ? standardised(values) : values,
    {
      ...plotFrame(options, 900, 380),
      description: 'Feature matrix',
      x,
      y: cellAxis('Dimension', features.cols),
      valueLabel: standardise ? 'Standard deviations' : log ? 'Log10 of value' : 'Value',
      pooling: 'mean',
      scale: standardise ? () => [-3, 3] : undefined,
      margin: { top: speech ? STRIP_HEIGHT : 0 },
    },
    { around: (area) => speech && speechStrip(speech, x, area) },
  ).source;
}

/** SVG of a recording's spectrogram (25 ms Hann windows, the top 70 dB), with its speech marked above. */
export function plotSpectrogram(audio: Audio, options: SpectrogramPlotOptions = {}): string {
  const { detectSpeech = true, start = 0 } = options;
  const { sampleRate } = audio;
  const windowSamples = Math.max(Math.round(0.025 * sampleRate), 2);
  const fftSize = 2 ** Math.ceil(Math.log2(windowSamples));
  const samples = audio.channels[0]?.length ?? 0;
  const hopSamples = Math.max(Math.round(0.005 * sampleRate), Math.ceil(samples / MOST_SPECTRA), 1);
  const settings = featureSettings('librosa-mel', {
    kind: 'spectrum',
    log: 'db',
    windowSamples,
    hopSamples,
    fftSize,
  });
  const { features: spectra } = computeFeatures(audio, settings);
  // A full-scale sine peaks at a quarter of a Hann window's length.
  const fullScale = 20 * Math.log10(windowSamples / 4);
  const axisOf = (frames: number, timing: Timing): Axis =>
    timeAxis(frames, { ...timing, firstCentre: start + timing.firstCentre });

  const detector = featureSettings('speaker');
  const speech = detectSpeech ? computeFeatures(audio, detector).speech : undefined;
  const binKilohertz = sampleRate / fftSize / 1000;
  return drawHeatMap(
    { ...spectra, data: spectra.data.map((decibels) => decibels - fullScale) },
    {
      ...plotFrame(options, 900, 380),
      description: 'Spectrogram',
      x: axisOf(spectra.rows, frameTiming(settings, sampleRate)),
      y: { label: 'Frequency (kHz)', low: -binKilohertz / 2, high: (spectra.cols - 0.5) * binKilohertz },
      valueLabel: 'Level (dB full scale)',
      pooling: 'mean',
      scale: (_, high) => [Math.max(high, QUIETEST_TOP) - DECIBELS_SHOWN, Math.max(high, QUIETEST_TOP)],
      margin: { top: speech ? STRIP_HEIGHT : 0 },
    },
    { around: (area) => speech && speechStrip(speech, axisOf(speech.length, frameTiming(detector)), area) },
  ).source;
}
