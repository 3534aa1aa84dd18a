import { describe, expect, it } from 'vitest';
import { joinChunks } from '../../src/audio/audio.js';
import { augmentAudio } from '../../src/audio/augment.js';
import { channelSketch } from '../../src/audio/channels/channel-sketch.js';
import { compareChannels } from '../../src/audio/channels/compare-channels.js';
import { synthesiseSpeech } from '../../src/audio/synthesis/synthesise-speech.js';
import { keyedRandom } from '../../src/core/random.js';
import { mono, noise, tone } from './signals.js';

const LENGTH = 32000;
const say = (speaker, words) => synthesiseSpeech({ speaker, words }).audio.channels[0].slice(0, LENGTH);
const ann = say(0, ['one', 'two', 'three', 'four', 'five', 'six', 'seven']);
const bob = say(5, ['seven', 'zero', 'nine', 'eight', 'six', 'one', 'two']);
const silence = new Float32Array(LENGTH);
const times = (samples, gain) => samples.map((value) => gain * value);
const plus = (a, b) => a.map((value, i) => value + b[i]);
const late = (samples, delay) => samples.map((_, i) => samples[i - delay] ?? 0);
const then = (...parts) => joinChunks(parts.map((part) => [part]))[0];
const hiss = (seed) => times(noise(LENGTH, seed), 0.002);
const inRoom = async (seed) =>
  (await augmentAudio(mono(ann), { reverb: { rt60: 0.7, directRatio: -3 } }, keyedRandom(seed))).channels[0];
const [near, far] = [await inRoom(1), await inRoom(2)];
const vowel = plus(tone(1000, 16000, LENGTH), times(noise(LENGTH), 0.7));

describe('compareChannels', () => {
  it.each([
    ['same', 'one channel', [ann]],
    ['same', 'copies', [ann, ann, ann]],
    ['same', 'silence', [silence, silence]],
    ['same', 'no samples', [new Float32Array(0), new Float32Array(0)]],
    ['same', 'a silent channel', [silence, ann]],
    ['same', 'a channel of hiss', [ann, times(hiss(1), 30)]],
    ['same', 'a quiet, noisy microphone', [ann, plus(times(ann, 0.05), hiss(1))]],
    ['same', 'a delay of 30 ms', [ann, late(ann, 480)]],
    ['same', 'a delay of half the strongest period', [vowel, late(vowel, 8)]],
    ['same', 'a near and a far microphone', [ann, far]],
    ['same', 'two far microphones', [near, far]],
    ['same', 'opposite offsets from zero', [ann.map((x) => x + 0.5), ann.map((x) => x - 0.5)]],
    ['cancel', 'opposite phase', [ann, times(ann, -1)]],
    ['cancel', 'opposite phase with noise', [plus(ann, hiss(1)), plus(times(ann, -0.8), hiss(2))]],
    ['cancel', 'opposite phase on a common offset', [ann.map((x) => 0.5 + x), ann.map((x) => 0.5 - x)]],
    ['cancel', 'opposite phase beside silence', [silence, ann, times(ann, -1)]],
    ['independent', 'a call', [then(ann, silence), then(silence, bob)]],
    ['independent', 'a call with a quiet party', [then(ann, hiss(1)), times(then(hiss(2), bob), 0.05)]],
    ['independent', 'a call with echo', [then(ann, times(bob, 0.1)), then(times(ann, 0.1), bob)]],
    ['independent', 'two people at once', [ann, bob]],
    ['independent', 'a third channel', [then(ann, silence), then(ann, silence), then(silence, bob)]],
  ])('says "%s" of %s', (relation, _, channels) => {
    expect(compareChannels({ sampleRate: 16000, channels })).toBe(relation);
  });

  it('gathers the same from any chunks', () => {
    const [whole, parts] = [channelSketch(16000, 2), channelSketch(16000, 2)];
    whole.add([ann, bob]);
    for (let at = 0; at < LENGTH; at += 777) parts.add([ann, bob].map((x) => x.subarray(at, at + 777)));
    expect({ ...parts, add: 0 }).toEqual({ ...whole, add: 0 });
  });

  it('keeps a bounded sample of a long recording, spread over all of it', () => {
    const sketch = channelSketch(100, 2);
    const rising = noise(100 * 3600).map((value, i) => (i < 100 * 2700 ? 0 : value));
    sketch.add([rising, rising]);
    expect(sketch.frames.length).toBeLessThan(8192);
    expect(sketch.frames.filter(({ own }) => own[0] > 1e-9).length / sketch.frames.length).toBeCloseTo(0.25);
  });
});
