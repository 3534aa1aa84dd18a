import { channelComparer } from '../../audio/channels/compare-channels.js';
import type { AudioReader } from '../../audio/open-audio.js';
import { channelWarning, type AudioWarning } from '../../audio/warnings.js';
import { createSha256, fingerprint } from '../../core/fingerprint.js';
import { checkFinite } from '../../core/arrays/matrix.js';
import { bytesOf, elementCount } from '../../core/arrays/tensor.js';
import { meanSample, meanSquare, peakOf } from '../../numeric/samples.js';
import type { Utterance } from '../corpus.js';
import { openUtterance } from '../utterance-audio.js';
import { readUtteranceFeatures } from '../utterance-features.js';

/** What decoding a whole recording shows. Full scale is 1. */
export interface AudioFacts {
  readonly format: string;
  readonly sampleRate: number;
  readonly channels: number;
  /** For each channel. */
  readonly samples: number;
  readonly seconds: number;
  /** Over all channels. */
  readonly rms: number;
  readonly peak: number;
  /** Whether every channel, less its mean, is below -80 dB. */
  readonly silent: boolean;
  /** The fraction of samples that are beyond full scale, or flattened at the peak. */
  readonly clipped: number;
  /** Of the rate and the decoded samples, so that a lossless copy in another format has the same. */
  readonly digest: string;
  /** Those of reading it, and those that mixing its channels would give. */
  readonly warnings: readonly AudioWarning[];
}

export interface FeatureFacts {
  /** Time first. */
  readonly shape: readonly number[];
  readonly digest: string;
}

const SILENT_RMS = 1e-4;
/** Equal samples in a row at a recording's peak mean clipping, even if it was turned down afterwards. */
const FLAT_RUN = 3;
/** A clipped wave reaches its limit abruptly. A slow wave's peak is flat too, but is reached gradually. */
const LEAST_STEP = 2 ** -12;
/** Below this, flat tops come from coarse quantisation. */
const LEAST_CLIPPING_PEAK = 0.25;
/** Negative full scale is one step larger than positive, so near the peak is enough. */
const NEAR_PEAK = 0.99;
/** Few pieces this long come near the peak, and the rest need no closer look. */
const PIECE_SAMPLES = 4096;

class ChannelMeter {
  readonly hasher = createSha256();
  sum = 0;
  squares = 0;
  peak = 0;
  private beyond = 0;
  private flat = 0;
  private run = 0;
  private previous = 0;

  add(samples: Float32Array): void {
    this.hasher.update(bytesOf(samples));
    this.sum += meanSample(samples) * samples.length;
    this.squares += meanSquare(samples) * samples.length;
    for (let start = 0; start < samples.length; start += PIECE_SAMPLES)
      this.addPeaks(samples.subarray(start, start + PIECE_SAMPLES));
  }

  private addPeaks(samples: Float32Array): void {
    const peak = peakOf(samples);
    if (peak >= NEAR_PEAK * Math.min(Math.max(this.peak, LEAST_CLIPPING_PEAK), 1)) this.countClipped(samples);
    this.peak = Math.max(this.peak, peak);
    this.previous = samples.at(-1) ?? this.previous;
  }

  private countClipped(samples: Float32Array): void {
    let { peak, run, previous } = this;
    for (let i = 0; i < samples.length; i++) {
      const sample = samples[i];
      const size = Math.abs(sample);
      if (size > NEAR_PEAK * peak) {
        if (NEAR_PEAK * size > peak) this.flat = 0;
        peak = Math.max(peak, size);
        if (sample !== previous) run = Math.abs(sample - previous) > LEAST_STEP ? 1 : 0;
        else if (run > 0) run++;
        if (size > 1) this.beyond++;
        else if (run >= FLAT_RUN) this.flat += run === FLAT_RUN ? FLAT_RUN : 1;
      } else if (size > 1) this.beyond++;
      previous = sample;
    }
    this.run = run;
  }

  clippedSamples(): number {
    return this.beyond + (this.peak >= LEAST_CLIPPING_PEAK ? this.flat : 0);
  }
}

export interface AudioMeter {
  add(chunk: readonly Float32Array[]): void;
  /** Once the reader has given all its samples. */
  facts(reader: AudioReader): AudioFacts;
}

export function audioMeter(): AudioMeter {
  const meters: ChannelMeter[] = [];
  let samples = 0;
  return {
    add(chunk) {
      chunk.forEach((own, channel) => (meters[channel] ??= new ChannelMeter()).add(own));
      samples += chunk[0].length;
    },
    facts({ format, sampleRate, channelCount: channels, warnings }) {
      const mean = (totalOf: (meter: ChannelMeter) => number): number =>
        meters.reduce((total, meter) => total + totalOf(meter), 0) / (samples * channels);
      return {
        format,
        sampleRate,
        channels,
        samples,
        seconds: samples / sampleRate,
        rms: Math.sqrt(mean(({ squares }) => squares)),
        peak: Math.max(...meters.map(({ peak }) => peak)),
        silent: meters.every(
          ({ sum, squares }) => squares / samples - (sum / samples) ** 2 < SILENT_RMS ** 2,
        ),
        clipped: mean((meter) => meter.clippedSamples()),
        digest: fingerprint([sampleRate, meters.map(({ hasher }) => hasher.digest())]),
        warnings,
      };
    },
  };
}

/** Streams a recording to its end. */
export async function measureAudio(reader: AudioReader): Promise<AudioFacts> {
  const meter = audioMeter();
  const comparer = channelComparer(reader.sampleRate, reader.channelCount);
  for await (const chunk of reader.chunks()) {
    meter.add(chunk);
    comparer.add(chunk);
  }
  const ofMixing = channelWarning(comparer.relation());
  const facts = meter.facts(reader);
  return ofMixing ? { ...facts, warnings: [...facts.warnings, ofMixing] } : facts;
}

export async function inspectUtterance(utterance: Utterance): Promise<AudioFacts | FeatureFacts> {
  if (utterance.timeAxis) {
    const { shape, data } = readUtteranceFeatures(utterance);
    checkFinite({ rows: shape[0], cols: elementCount(shape.slice(1)), data }, utterance.where);
    return { shape, digest: fingerprint([shape, data]) };
  }
  const reader = await openUtterance(utterance);
  try {
    return await measureAudio(reader);
  } finally {
    reader.close();
  }
}
