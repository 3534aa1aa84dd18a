import { describe, expect, it } from 'vitest';
import { computeFeatures } from '../../src/features/compute-features.js';
import { createFeatureStream } from '../../src/features/feature-stream.js';
import { joinFrames } from '../../src/features/frame-blocks.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { joined, say } from '../speakers/voices.js';
import { expectClose } from '../support/numbers.js';
import { mono, noise } from './signals.js';

const speaker = featureSettings('speaker');
const talk = (takes: number) =>
  joined(...Array.from({ length: takes }, (_, take) => say(3, take).channels[0]));

function streamed(settings, samples: Float32Array, sizes: number[], options = {}) {
  const stream = createFeatureStream(settings, 16000, options);
  const blocks = [];
  for (let at = 0, i = 0; at < samples.length; i++)
    blocks.push(stream.push(samples.subarray(at, (at += sizes[i % sizes.length]))));
  blocks.push(stream.finish());
  return {
    features: joinFrames(blocks.map((block) => block.features)),
    speech: Uint8Array.from(blocks.flatMap((block) => [...block.speech])),
    ...(settings.linear && { linear: joinFrames(blocks.map((block) => block.linear)) }),
  };
}

describe('a stream of the speaker preset', () => {
  it.each([{}, { linear: true }, { speechOnly: true, normalise: 'sliding' }])(
    'equals computeFeatures when it may look at all the audio, with %o',
    (changes) => {
      const [settings, samples] = [featureSettings(speaker, changes), talk(1)];
      const { bandwidth, ...whole } = computeFeatures(mono(samples), settings);
      expect(bandwidth).toBeGreaterThan(0);
      expect(streamed(settings, samples, [777], { lookahead: 10 })).toEqual(whole);
    },
  );

  it('gives the same bits for any chunks, past the end of its history', () => {
    const samples = talk(7);
    expect(samples.length).toBeGreaterThan(12 * 16000);
    const [whole, pieces] = [[Infinity], [128, 1, 0, 9001]].map((sizes) => streamed(speaker, samples, sizes));
    expectClose(pieces.features.data, whole.features.data, 0);
    expect(pieces.speech).toEqual(whole.speech);
    const { speech } = computeFeatures(mono(samples), speaker);
    expect(speech.filter((value, t) => value === whole.speech[t]).length / speech.length).toBeGreaterThan(
      0.95,
    );
  });

  it('follows a change of gain, and holds frames for no longer than it says', () => {
    const samples = talk(8);
    const fading = samples.map((x, i) => (i < 16000 ? 100 * x : x));
    const [plain, faded] = [samples, fading].map((one) => streamed(speaker, one, [4000]).features.data);
    expectClose(faded.subarray(1200 * 80), plain.subarray(1200 * 80), 0);
    // Of 98 frames, 20 are the lookahead, 8 wait for a whole step, and 2 for their deltas.
    expect(createFeatureStream(speaker, 16000, { lookahead: 0.2 }).push(noise(16000)).features.rows).toBe(68);
  });

  it('ends an empty stream, and refuses a bad lookahead', () => {
    expect(createFeatureStream(speaker, 48000).finish()).toMatchObject({ features: { rows: 0, cols: 80 } });
    expect(() => createFeatureStream(speaker, 16000, { lookahead: -1 })).toThrow(/lookahead is -1/);
  });
});
