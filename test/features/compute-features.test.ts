import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { computeFeatures, featureShape } from '../../src/features/compute-features.js';
import { createFeatureStream } from '../../src/features/feature-stream.js';
import { joinFrames } from '../../src/features/frame-blocks.js';
import { frameTiming } from '../../src/features/spectra/framing.js';
import { FEATURE_PRESETS, featureSettings } from '../../src/features/settings/presets.js';
import { EDGE_RULES, type FeatureSettings } from '../../src/features/settings/settings.js';
import { expectClose } from '../support/numbers.js';
import { describeEachVariant } from '../support/variants.js';
import { mono, noise, spoken } from './signals.js';

const column = ({ rows, cols, data }, c: number) =>
  Array.from({ length: rows }, (_, t) => data[t * cols + c]);
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

function expectStreamEqualsWhole(settings: FeatureSettings, samples: Float32Array, sizes: number[]) {
  const stream = createFeatureStream(settings, 16000);
  const blocks = [];
  for (let at = 0, i = 0; at < samples.length; i++) {
    const chunk = samples.slice(at, (at += sizes[i % sizes.length]));
    blocks.push(stream.push(chunk));
    chunk.fill(NaN); // a caller may reuse its buffer
  }
  blocks.push(stream.finish());
  const streamed = joinFrames(blocks.map((block) => block.features));
  expect(streamed.rows).toBe(featureShape(settings, samples.length, 16000).rows);
  if (streamed.rows === 0) return;
  const whole = computeFeatures(mono(samples), settings);
  expectClose(streamed.data, whole.features.data, 0);
  if (whole.linear) expectClose(joinFrames(blocks.map((block) => block.linear)).data, whole.linear.data, 0);
}

describeEachVariant('a feature stream', () => {
  it.each(['kaldi-mfcc', 'kaldi-fbank', 'librosa-mel', 'tacotron'] as const)(
    'equals the whole with %s',
    (preset) => {
      expectStreamEqualsWhole(featureSettings(preset), noise(9000), [128, 1, 0, 2500]);
    },
  );

  it('equals the whole for any framing, context and chunks', () => {
    const between = (min: number, max: number) => fc.integer({ min, max });
    const changes = fc.record({
      windowSamples: between(2, 40),
      fftSize: between(40, 45),
      hopSamples: between(1, 50),
      edges: fc.constantFrom(...EDGE_RULES),
      dropLastFrame: fc.boolean(),
      preemphasiseFrames: fc.boolean(),
      dither: between(0, 1),
      deltas: between(0, 2),
      linear: fc.boolean(),
      normalise: fc.constantFrom('none', 'sliding'),
      slidingFrames: between(2, 9),
    });
    fc.assert(
      fc.property(
        changes,
        between(1, 400),
        fc.array(between(1, 90), { minLength: 1 }),
        (overrides, length, sizes) =>
          expectStreamEqualsWhole(featureSettings('kaldi-mfcc', overrides), noise(length), sizes),
      ),
      { numRuns: 150 },
    );
  });
});

describe('computeFeatures', () => {
  it('gives speaker features that do not depend on the gain, even beside digital silence', () => {
    const samples = Float32Array.from([...new Float32Array(4000), ...spoken.audio.channels[0]]);
    const [plain, ...scaled] = [1, 1e-4, 37].map((gain) =>
      computeFeatures(mono(samples.map((x) => gain * x)), featureSettings('speaker')),
    );
    expect(plain.features.cols).toBe(80);
    for (const other of scaled) {
      expectClose(other.features.data, plain.features.data, 5e-3);
      expect(other.speech).toEqual(plain.speech);
      expect(other.bandwidth).toBe(plain.bandwidth);
    }
  });

  it.each(FEATURE_PRESETS)('gives finite %s features of silence, in the promised shape', (preset) => {
    const settings = featureSettings(preset);
    const { rows, cols, data } = computeFeatures(mono(new Float32Array(5001), 22050), settings).features;
    expect({ rows, cols }).toEqual(featureShape(settings, 5001, 22050));
    expect(data.every(Number.isFinite)).toBe(true);
  });

  it.each(EDGE_RULES)('puts a click in the frame that frameTiming names, with edges %s', (edges) => {
    const settings = featureSettings('librosa-mel', { edges, bands: 1, windowSamples: 400, hopSamples: 2 });
    const { firstCentre, frameShift, frameLength } = frameTiming(settings, 16000);
    const samples = new Float32Array(3000);
    samples[1501 - (Math.round(firstCentre * 16000) % 2 ? 0 : 1)] = 1;
    const powers = column(computeFeatures(mono(samples), settings).features, 0);
    expect(firstCentre + powers.indexOf(Math.max(...powers)) * frameShift).toBeCloseTo(
      samples.indexOf(1) / 16000,
      9,
    );
    expect(frameLength).toBe(0.025);
  });

  it('dithers by seed and id, with the stated deviation', () => {
    const energies = (seed: number, id: string) =>
      column(
        computeFeatures(mono(new Float32Array(16000)), featureSettings('kaldi-mfcc', { dither: 2, seed }), {
          id,
        }).features,
        0,
      );
    expect(mean(energies(0, 'a'))).toBeCloseTo(Math.log(400 * 4), 1);
    expect(energies(0, 'a')).toEqual(energies(0, 'a'));
    expect(energies(0, 'a')).not.toEqual(energies(1, 'a'));
    expect(energies(0, 'a')).not.toEqual(energies(0, 'b'));
  });

  it('normalises over the frames of a supplied mask, and keeps only those', () => {
    const settings = featureSettings('kaldi-mfcc', {
      normalise: 'utterance',
      normaliseVariance: true,
      speechOnly: true,
    });
    const speech = Array.from({ length: 48 }, (_, t) => (t % 3 ? 0 : 7));
    const { features } = computeFeatures(mono(noise(8000)), settings, { speech });
    expect(features.rows).toBe(16);
    expect(mean(column(features, 5))).toBeCloseTo(0, 5);
    expect(mean(column(features, 5).map((x) => x * x))).toBeCloseTo(1, 5);
    expect(() => computeFeatures(mono(noise(9000)), settings, { speech })).toThrow(
      /48 frames, but the audio gives 54/,
    );
    expect(() => computeFeatures(mono(noise(9000)), settings)).toThrow(/Turn on detectSpeech/);
  });

  it('refuses what it cannot compute, with the reason', () => {
    const fbank = featureSettings('kaldi-fbank');
    expect(() => computeFeatures(mono(noise(399)), fbank)).toThrow(/399 samples .* needs 400/);
    expect(() => computeFeatures(mono(noise(900).fill(NaN, 500, 501)), fbank)).toThrow(/not finite/);
    expect(() => computeFeatures(mono(noise(900)), { ...fbank, highFrequency: 9000 })).toThrow(
      /reaches 8,000 Hz/,
    );
    expect(() => computeFeatures(mono(noise(900)), { ...fbank, fftSize: 256 })).toThrow(/Raise fftSize/);
    expect(() => computeFeatures(mono(noise(900)), { ...fbank, normalise: 'speaker' })).toThrow(
      /extractFeatures/,
    );
    expect(() => createFeatureStream(featureSettings('whisper'), 16000)).toThrow(/streamed: dynamicRange/);
  });
});
