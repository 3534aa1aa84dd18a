import { checkInteger } from '../../core/options.js';
import { formatCount } from '../../core/text/text.js';
import { MOST_FFT_SIZE, refuseSettings } from '../settings/setting-rules.js';
import type { FeatureSettings } from '../settings/settings.js';

/** Where frames lie, in samples at one rate. Frame t covers `length` samples from `firstSample + t × hop`. */
export interface Framing {
  readonly sampleRate: number;
  readonly length: number;
  readonly hop: number;
  readonly fftSize: number;
  /** Negative where the audio is padded. */
  readonly firstSample: number;
  readonly edges: FeatureSettings['edges'];
  /** The fewest samples that give a frame. Each further hop gives one more. */
  readonly leastSamples: number;
}

/** In seconds: frame t is centred on `firstCentre + t × frameShift`. */
export interface FeatureTiming {
  readonly frameShift: number;
  readonly frameLength: number;
  readonly firstCentre: number;
}

/** `audioRate` counts only if the settings name no rate. */
export function framingOf(settings: FeatureSettings, audioRate?: number): Framing {
  const given = settings.sampleRate ?? audioRate;
  if (given === undefined)
    refuseSettings('These settings name no sample rate.', "Give the audio's sampleRate.");
  const sampleRate = checkInteger('sampleRate', given, 1);
  const toSamples = (seconds: number | null): number | null =>
    seconds === null ? null : Math.floor(seconds * sampleRate + 1e-6);
  const length = settings.windowSamples ?? toSamples(settings.windowSeconds) ?? settings.fftSize ?? 0;
  const hop = settings.hopSamples ?? toSamples(settings.hopSeconds) ?? 0;
  const fftSize = settings.fftSize ?? 2 ** Math.ceil(Math.log2(length));
  const sizes = `At ${formatCount(sampleRate)} Hz the window is ${formatCount(length)} samples`;
  if (length < 2 || length > MOST_FFT_SIZE || hop < 1) {
    refuseSettings(
      `${sizes} and the hop ${formatCount(hop)}.`,
      `Give a window of 2 to ${formatCount(MOST_FFT_SIZE)} samples, and a hop of at least 1.`,
    );
  }
  if (length > fftSize)
    refuseSettings(`${sizes}, but fftSize is ${fftSize}.`, 'Raise fftSize, or shorten the window.');

  // A centred window sits in the middle of its transform, which is padded by fftSize / 2 on each side.
  const centred = [((fftSize - length) >> 1) - (fftSize >> 1), fftSize % 2];
  const { edges } = settings;
  const [firstSample, least] = {
    snip: [0, length],
    mirror: [(hop >> 1) - (length >> 1), hop - (hop >> 1)],
    zeros: centred,
    reflect: centred,
  }[edges];
  const leastSamples = least + (settings.dropLastFrame ? hop : 0);
  return { sampleRate, length, hop, fftSize, firstSample, edges, leastSamples };
}

export function frameCount({ hop, leastSamples }: Framing, samples: number): number {
  return samples < Math.max(leastSamples, 1) ? 0 : 1 + Math.floor((samples - leastSamples) / hop);
}

/** When the frames of these settings fall. `sampleRate` is the audio's, and is needed if the settings name none. */
export function frameTiming(settings: FeatureSettings, sampleRate?: number): FeatureTiming {
  const { sampleRate: rate, hop, length, firstSample } = framingOf(settings, sampleRate);
  return {
    frameShift: hop / rate,
    frameLength: length / rate,
    firstCentre: (firstSample + length / 2) / rate,
  };
}

export function windowOf({ window, periodicWindow }: FeatureSettings, length: number): Float32Array {
  const shape = {
    hann: (angle: number) => 0.5 - 0.5 * Math.cos(angle),
    hamming: (angle: number) => 0.54 - 0.46 * Math.cos(angle),
    blackman: (angle: number) => 0.42 - 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle),
    povey: (angle: number) => (0.5 - 0.5 * Math.cos(angle)) ** 0.85,
    rectangular: () => 1,
  }[window];
  const period = periodicWindow ? length : length - 1;
  return Float32Array.from({ length }, (_, i) => shape((2 * Math.PI * i) / period));
}

/** Neighbouring frames: frame i starts at `samples[i × hop]`. */
export interface FrameRun {
  readonly count: number;
  readonly samples: Float32Array;
}

/** Takes audio in chunks, and returns the frames that each completes. `last` marks the final chunk. */
export type Framer = (chunk: Float32Array, last: boolean) => FrameRun[];

/** The sample that stands in for one outside `total` samples, where the edges are mirrored or reflected. */
function padIndex(index: number, total: number, edges: Framing['edges']): number {
  const repeat = edges === 'mirror' ? 1 : 0; // whether the end sample appears twice
  const period = Math.max(2 * (total - 1 + repeat), 1);
  const folded = ((index % period) + period) % period;
  return folded < total ? folded : period - repeat - folded;
}

/** Frames inside a chunk are views of it. Only those that cross its ends are copied. */
export function createFramer(framing: Framing): Framer {
  const { length, hop, firstSample, edges } = framing;
  const remembered = 2 * (length + hop);
  let history = new Float32Array(0);
  let received = 0;
  let next = 0;

  const startOf = (frame: number): number => firstSample + frame * hop;
  const framesEndingBy = (sample: number): number => Math.floor((sample - length - firstSample) / hop) + 1;

  function copySpan(chunk: Float32Array, start: number, end: number): Float32Array {
    const chunkStart = received - chunk.length;
    const span = new Float32Array(end - start);
    const copyOne = (i: number): void => {
      const index = i >= 0 && i < received ? i : padIndex(i, received, edges);
      span[i - start] =
        index >= chunkStart ? chunk[index - chunkStart] : history[history.length + index - chunkStart];
    };
    for (let i = edges === 'zeros' ? Math.max(start, 0) : start; i < Math.min(chunkStart, end); i++)
      copyOne(i);
    const shared = Math.max(start, chunkStart);
    if (shared < end) span.set(chunk.subarray(shared - chunkStart, end - chunkStart), shared - start);
    for (let i = Math.max(start, received); edges !== 'zeros' && i < end; i++) copyOne(i);
    return span;
  }

  function remember(chunk: Float32Array): void {
    const recent = chunk.subarray(-remembered);
    const older = history.subarray(Math.max(history.length + recent.length - remembered, 0));
    history = new Float32Array(older.length + recent.length);
    history.set(older);
    history.set(recent, older.length);
  }

  return (chunk, last) => {
    const chunkStart = received;
    received += chunk.length;
    const whole = framesEndingBy(received);
    const canPadStart = received > -firstSample;
    const ready = Math.min(frameCount(framing, received), last ? Infinity : canPadStart ? whole : 0);
    const firstInside = Math.ceil((chunkStart - firstSample) / hop);

    const runs: FrameRun[] = [];
    for (const bound of [firstInside, whole, ready]) {
      const count = Math.min(bound, ready) - next;
      if (count <= 0) continue;
      const start = startOf(next);
      const end = startOf(next + count - 1) + length;
      const inside = start >= chunkStart && end <= received;
      const samples = inside
        ? chunk.subarray(start - chunkStart, end - chunkStart)
        : copySpan(chunk, start, end);
      runs.push({ count, samples });
      next += count;
    }
    if (!last) remember(chunk);
    return runs;
  };
}
