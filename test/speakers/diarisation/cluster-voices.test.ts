import { expect, test } from 'vitest';
import { keyedRandom } from '../../../src/core/random.js';
import { clusterVoices } from '../../../src/speakers/diarisation/cluster-voices.js';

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
  ['a studio', { channel: 0.05, voice: 0.7 }],
  ['a noisy room', { channel: 0.1, voice: 0.35 }],
  ['a line that makes voices alike', { channel: 0.47, voice: 0.28 }],
])('recovers planted voices in %s', (_, shares) => {
  // No one cosine serves: a voice is 0.55 from itself in the room, and 0.53 from others on the line.
  for (const people of [1, 2, 7]) {
    const truth = inTurn(people, 12 * people);
    expect([...clusterVoices(planted(truth, shares)).labels]).toEqual(truth);
  }
});

test('finds no more voices in many samples, or in repeated ones', () => {
  const truth = inTurn(3, 900);
  expect([...clusterVoices(planted(truth)).labels]).toEqual(truth);
  const once = planted(inTurn(3, 45));
  expect(clusterVoices([...once, ...once, ...once, ...once]).count).toBe(3);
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

test('keeps channels apart, and takes no samples or one', () => {
  const samples = planted(inTurn(1, 10)).map((sample, i) => ({ ...sample, channel: i % 2 }));
  expect([...clusterVoices(samples).labels]).toEqual(inTurn(2, 10));
  expect([0, 1].map((length) => clusterVoices(samples.slice(0, length)).count)).toEqual([0, 1]);
});
