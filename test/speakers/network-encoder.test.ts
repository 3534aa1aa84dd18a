import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { describe, expect, it, onTestFinished } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { detectByEnergy } from '../../src/speakers/detectors/energy-detector.js';
import { throughTelephone } from '../../src/speakers/encoders/altered-copies.js';
import { networkModelOf } from '../../src/speakers/encoders/network-model.js';
import { windowsOf } from '../../src/speakers/encoders/sound.js';
import { describeWith, python, shared } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { tinyNetwork } from './tiny-network.js';
import { cosine, joined, mono, say, tone } from './voices.js';

const folder = scratchFolder();

describe("an encoder's front end", () => {
  const featuresOf = (description, options) =>
    networkModelOf(tinyNetwork(description), 'x.onnx', options).features;

  it.each([
    [{}, { window: 'povey', sampleScale: 1, sampleRate: 16_000, bands: 80, normalise: 'utterance' }],
    [
      { input: 'feats', output: 'embs' },
      { window: 'hamming', sampleScale: 32768 },
    ],
    [
      {
        input: 'x',
        shape: ['n', 't', 40],
        metadata: { framework: 'wespeaker', sample_rate: '8000', normalize_samples: '1' },
      },
      { window: 'hamming', sampleScale: 1, sampleRate: 8000, bands: 40 },
    ],
  ])('is read from %j', (description, features) => {
    expect(featuresOf(description)).toMatchObject(features);
  });

  it('must be named where the file does not say', () => {
    expect(() => featuresOf({ input: 'x' })).toThrow(/x\.onnx: .*`frontEnd`/);
    expect(() => featuresOf({ metadata: { framework: 'nemo' } })).toThrow(/"nemo"/);
    expect(
      featuresOf({ input: 'x' }, { frontEnd: 'wespeaker', features: { normalise: 'none' } }),
    ).toMatchObject({ window: 'hamming', normalise: 'none' });
  });

  it('refuses what is no speaker encoder', () => {
    expect(() => featuresOf({ shape: ['batch', 1, 'samples'] })).toThrow(/takes any × 1 × any/);
    for (const bytes of [
      new Uint8Array(),
      tinyNetwork().subarray(0, 40),
      new TextEncoder().encode('version https://git-lfs'),
    ])
      expect(() => networkModelOf(bytes, 'x.onnx')).toThrow(/x\.onnx: This is not a whole ONNX model/);
  });
});

it("embeds by the network's own formula, on either runtime", async () => {
  const audio = say(1, 0);
  const settings = sonorant.featureSettings('kaldi-fbank', {
    bands: 80,
    sampleScale: 1,
    normalise: 'utterance',
  });
  const { rows, data } = sonorant.computeFeatures(audio, settings).features;
  const expected = new Float64Array(80);
  data.forEach((value, at) => (expected[at % 80] += Math.abs(value) / rows));
  // Optimising all of that runtime's WebAssembly beforehand would take a quarter of a minute.
  setFlagsFromString('--liftoff');
  onTestFinished(() => setFlagsFromString('--no-liftoff'));
  for (const runtime of [undefined, await import('onnxruntime-web')]) {
    const recogniser = await sonorant.openRecogniser(tinyNetwork(), { runtime });
    expectClose(await recogniser.embed(audio), expected, 1e-4);
    await recogniser.close();
    await expect(recogniser.embed(audio)).rejects.toThrow(/closed/);
  }
});

it.each([
  [59, [59]],
  [60, [60]],
  [61, [30, 31]],
  [200, [30, 30, 30, 30, 30, 50]],
])('cuts %i seconds into bounded windows, however they arrive', async (seconds, expected) => {
  const samples = Float32Array.from({ length: 10 * seconds }, (_, i) => i);
  for (const size of [7, 100_000]) {
    const chunks = () =>
      Array.from({ length: Math.ceil(samples.length / size) }, (_, i) =>
        samples.subarray(i * size, (i + 1) * size),
      );
    const windows = [];
    for await (const window of windowsOf({ chunks }, 10)) windows.push(window);
    expect(windows.map(({ length }) => length / 10)).toEqual(expected);
    expect(joined(...windows)).toEqual(samples);
  }
});

it.each([[[1000]], [[697, 1209]], [[440, 480]], [[400, 450]], [[425]]])(
  'keeps a tone of %j Hz, and long silence, from the encoder',
  (pitches) => {
    const [speech] = say(2, 0).channels;
    const { mask, speechSeconds } = detectByEnergy(
      joined(tone(0.5, ...pitches), speech, new Float32Array(48_000)),
      16_000,
    );
    expect(mask.subarray(0, 48).includes(1)).toBe(false);
    expect(mask.subarray(-250).includes(1)).toBe(false);
    expect(Math.abs(speechSeconds - detectByEnergy(speech, 16_000).speechSeconds)).toBeLessThan(0.15);
  },
);

it("passes a telephone's band and stops the rest", () => {
  const gain = (pitch) => {
    const [low, high] = [tone(1, 1000), tone(1, pitch)];
    const line = throughTelephone(
      low.map((sample, i) => sample + high[i]),
      16_000,
    );
    const sizeAt = (hertz) =>
      Math.hypot(
        ...[Math.sin, Math.cos].map((wave) =>
          line.reduce((total, sample, i) => total + sample * wave((2 * Math.PI * hertz * i) / 16_000), 0),
        ),
      );
    return 20 * Math.log10(sizeAt(pitch) / sizeAt(1000));
  };
  expect(gain(2530)).toBeCloseTo(0, 0);
  for (const edge of [300, 3400]) expect(gain(edge)).toBeCloseTo(-3, 0);
  for (const stopped of [110, 5030]) expect(gain(stopped)).toBeLessThan(-45);
});

const REFERENCE = `
import json, sys, numpy as np, onnxruntime, kaldi_native_fbank as knf
session = onnxruntime.InferenceSession(sys.argv[1])
samples = np.fromfile(sys.argv[2], 'f4')
def embed(length):
    options = knf.FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = 80
    bank = knf.OnlineFbank(options)
    bank.accept_waveform(16000, samples[:length])
    bank.input_finished()
    frames = np.stack([bank.get_frame(t) for t in range(bank.num_frames_ready)])
    return session.run(None, {'x': (frames - frames.mean(0))[None]})[0][0].tolist()
print(json.dumps([embed(int(length)) for length in sys.argv[3:]]))`;

describeWith(['shared', 'peers'], 'CAM++', () => {
  it("gives the embeddings of Python's ONNX Runtime on kaldi-native-fbank, from 0.5 to 60 s", async () => {
    const corpus = await sonorant.readCorpus(shared('data', 'librispeech', 'enroll.csv'));
    const parts = [];
    for (let row = 0; row < 12; row++)
      parts.push((await sonorant.readUtterance(sonorant.utteranceAt(corpus, row))).channels[0]);
    const samples = joined(...parts);
    // 48, 99, 201, 399, 1,001 and 5,998 frames.
    const lengths = [8000, 16_080, 32_400, 64_080, 160_400, 960_000];
    expect(samples.length).toBeGreaterThanOrEqual(960_000);
    writeFileSync(join(folder, 'samples'), samples);
    const model = shared('models', 'campplus.onnx');
    const expected = JSON.parse(python(REFERENCE, model, join(folder, 'samples'), ...lengths.map(String)));
    const recogniser = await sonorant.openRecogniser(model);
    for (const [i, length] of lengths.entries())
      expect(cosine(await recogniser.embed(mono(samples.subarray(0, length))), expected[i])).toBeGreaterThan(
        0.9999,
      );
    await recogniser.close();
  });
});
