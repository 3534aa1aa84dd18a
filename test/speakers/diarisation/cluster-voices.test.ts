import { expect, test } from 'vitest';
import { keyedRandom } from '../../../src/core/random.js';
import { clusterVoices } from '../../../src/speakers/diarisation/cluster-voices.js';
import { labelPieces } from '../../../src/speakers/diarisation/label-pieces.js';
import { VOICE_SCALES } from '../../../src/speakers/diarisation/voice-scale.js';

const SIZE = 192;

/** Embeddings whose variance is shared out between the channel, the voice and noise. */
function planted(people: number[], { channel = 0.1, voice = 0.55, seed = 0 } = {}) {
  const random = keyedRandom(seed, 'planted voices');
  const draw = (share: number) => Array.from({ length: SIZE }, () => Math.sqrt(share) * random.normal());
  const common = draw(channel);
  const voices = Array.from({ length: Math.max(...people) + 1 }, () => draw(voice));
  return people.map((person) => ({
    embedding: draw(1 - channel - voice).map((noise, i) => noise + common[i] + voices[person][i]),
    seconds: 2.5,
  }));
}
const inTurn = (people: number, length: number) => Array.from({ length }, (_, i) => i % people);

test.each([
  ['a studio', { channel: 0.05, voice: 0.7 }, VOICE_SCALES.network],
  ['a noisy room', { channel: 0.1, voice: 0.35 }, VOICE_SCALES.network],
  ['a telephone call', { channel: 0.47, voice: 0.28 }, VOICE_SCALES.telephone],
])('recovers planted voices in %s', (_, shares, scale) => {
  // No one cosine serves: a voice is 0.55 from itself in the room, and 0.53 from others on the line.
  for (const people of [1, 2, 7]) {
    const truth = inTurn(people, 12 * people);
    expect([...clusterVoices(planted(truth, shares), { scale }).labels]).toEqual(truth);
  }
});

test('finds no more voices in many samples, or in repeated ones', () => {
  const truth = inTurn(3, 900);
  expect([...clusterVoices(planted(truth)).labels]).toEqual(truth);
  const once = planted(inTurn(3, 45));
  expect(clusterVoices([...once, ...once, ...once, ...once]).count).toBe(3);
});

test('does not take the moods of one voice for people when a recording is repeated for an hour', () => {
  // Each of two people has a few pieces in a mood of their own.
  const [voices, moods] = [
    planted(inTurn(2, 40), { voice: 0.6 }),
    planted(inTurn(8, 40), { channel: 0, voice: 1, seed: 1 }),
  ];
  const once = voices.map(({ embedding }, i) =>
    Float32Array.from(embedding, (x, d) => x + 0.53 * moods[i].embedding[d]),
  );
  const countIn = (length: number) => {
    const pieces = Array.from({ length }, (_, i) => {
      const place = { start: 600 * i, end: 600 * i + 250, alone: 250, block: i, track: 0, channel: 0 };
      return { ...place, embedding: once[i % 40], isNarrow: false };
    });
    return labelPieces(pieces, VOICE_SCALES.network, true, {}).length;
  };
  expect([countIn(40), countIn(600)]).toEqual([2, 2]);
});

test('meets a count or its bounds', () => {
  const samples = planted(inTurn(4, 40));
  const options = [
    { count: 2 },
    { count: 6 },
    { maxCount: 3 },
    { minCount: 5 },
    { minCount: 2, maxCount: 9 },
    { count: 50 },
  ];
  expect(options.map((one) => clusterVoices(samples, one).count)).toEqual([2, 6, 3, 5, 4, 40]);
  expect(() => clusterVoices(samples, { minCount: 3, maxCount: 2 })).toThrow(/maxCount/);
  expect(() => clusterVoices(samples, { count: 3, maxCount: 4 })).toThrow(/or its bounds/);
});

test('spends no part of a count on an outlier', () => {
  const truth = inTurn(2, 40);
  const samples = [...planted(truth, { channel: 0.6, voice: 0.12 }), ...planted([0], { seed: 1 })];
  expect([...clusterVoices(samples, { count: 2, leastSeconds: 4 }).labels].slice(0, 40)).toEqual(truth);
});

test.each([{ count: 3 }, { minCount: 3 }])(
  'gives the places of %o to brief voices, and keeps the main one whole',
  (options) => {
    const truth = [...inTurn(1, 12), 1, 2];
    const samples = planted(truth).map((sample, i) => ({ ...sample, seconds: [2.5, 1.4, 0.5][truth[i]] }));
    expect([...clusterVoices(samples, { leastSeconds: 3 }).labels]).toEqual(inTurn(1, 14));
    expect([...clusterVoices(samples, { ...options, leastSeconds: 3 }).labels]).toEqual(truth);
  },
);

test('meets a lower count by giving up a brief voice, not by joining two main ones', () => {
  const truth = inTurn(2, 40);
  const samples = [...planted(truth, { channel: 0.35, voice: 0.3 }), ...planted([0], { seed: 1 })];
  expect(clusterVoices(samples).count).toBe(3);
  expect([...clusterVoices(samples, { count: 2 }).labels].slice(0, 40)).toEqual(truth);
});

test('keeps two long voices apart for a count, however alike they are and however odd a jingle is', () => {
  const truth = inTurn(2, 40);
  const samples = [...planted(truth, { channel: 0.66, voice: 0.06 }), ...planted([0], { seed: 1 })];
  expect(clusterVoices(samples, { leastSeconds: 4 }).count).toBe(1);
  expect([...clusterVoices(samples, { count: 2, leastSeconds: 4 }).labels].slice(0, 40)).toEqual(truth);
});

test('meets any count that there are samples for', () => {
  for (let seed = 0; seed < 60; seed++) {
    const random = keyedRandom(seed, 'counts');
    const people = Array.from({ length: 1 + random.integer(20) }, () => random.integer(1 + (seed % 6)));
    const samples = planted(people, { seed }).map((sample) => ({
      ...sample,
      seconds: random.uniform(0.1, 3),
    }));
    if (seed % 3 === 0) samples[0].embedding.fill(0);
    const count = 1 + random.integer(samples.length);
    expect(clusterVoices(samples, { count, leastSeconds: 3 }).count, `seed ${seed}`).toBe(count);
  }
});

test('keeps channels apart, and takes no samples or one', () => {
  const samples = planted(inTurn(1, 10)).map((sample, i) => ({ ...sample, channel: i % 2 }));
  expect([...clusterVoices(samples).labels]).toEqual(inTurn(2, 10));
  expect([0, 1].map((length) => clusterVoices(samples.slice(0, length)).count)).toEqual([0, 1]);
});
