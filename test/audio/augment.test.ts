import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { augmentAudio } from '../../src/audio/augment.js';
import { NOISE_KINDS } from '../../src/audio/augment/settings.js';
import { recordingsIn } from '../../src/audio/augment/recording-folder.js';
import { convolve } from '../../src/audio/filters/convolve.js';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { keyedRandom } from '../../src/core/random.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEachVariant } from '../support/variants.js';
import { decibels, energy, minus, mono, noise, powerAt, tone } from './signals.js';

const EVERYTHING = { speed: {}, reverb: {}, channel: {}, noise: {}, gain: {} };
const signal = tone(440, 16000, 16000);
const impulse = Float32Array.from({ length: 16000 }, (_, i) => Number(i === 0));

async function augment(samples, settings, seed = 0, sampleRate = 16000) {
  return (await augmentAudio(mono(samples, sampleRate), settings, keyedRandom(seed, 'test'))).channels[0];
}

function folderOf(samples: Float32Array) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'inner'));
  writeFileSync(join(folder, 'inner', 'a.WAV'), encodeWav(mono(samples), { encoding: 'float32' }));
  for (const litter of ['._a.wav', 'README']) writeFileSync(join(folder, litter), 'not audio');
  return folder;
}

describeEachVariant('convolve', () => {
  it('equals the direct sum', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 1500 }),
        fc.integer({ min: 1, max: 200 }),
        fc.nat(),
        (length, taps, n) => {
          const [samples, response, delay] = [noise(length), noise(taps, 1), n % taps];
          const direct = samples.map((_, i) =>
            response.reduce((sum, h, k) => sum + h * (samples[i + delay - k] ?? 0), 0),
          );
          expectClose(convolve(samples, response, delay), direct, 1e-5);
        },
      ),
      { numRuns: 20 },
    );
  });
});

describe('augmentAudio', () => {
  it('applies a gain in decibels', async () => {
    expectClose(
      await augment(signal, { gain: { decibels: -20 } }),
      signal.map((value) => value / 10),
      1e-7,
    );
  });

  it('changes tempo and pitch together', async () => {
    const fast = await augment(signal, { speed: { factor: 1.25 } });
    expect(fast.length).toBe(12800);
    expectClose(fast.subarray(200, -200), tone(550, 16000, 12800).subarray(200, -200), 1e-5);
  });

  it.each(NOISE_KINDS)('adds %s noise at the exact ratio', async (kind) => {
    const noisy = await augment(signal, { noise: { snr: 12, kinds: [kind] } });
    expect(decibels(energy(signal) / energy(minus(noisy, signal)))).toBeCloseTo(12, 3);
  });

  it('builds rooms with the decay time and direct ratio asked for', async () => {
    for (const seed of [0, 1, 2]) {
      const room = await augment(impulse, { reverb: { rt60: 0.5, directRatio: 4 } }, seed);
      expect(decibels(room[0] ** 2 / energy(room.subarray(1)))).toBeCloseTo(4, 2);
      // Schroeder's backward integral falls by 24 dB in 0.2 s, a little more as the treble dies.
      const fall = decibels(energy(room.subarray(1600)) / energy(room.subarray(4800)));
      expect(fall).toBeGreaterThan(22);
      expect(fall).toBeLessThan(28);
    }
  });

  it('builds channels with the band edges and tilt asked for', async () => {
    const between = (response, a, b) => decibels(powerAt(response, a / 16000) / powerAt(response, b / 16000));
    const band = await augment(impulse, { channel: { ripple: 0, tilt: 0, lowCut: 300, highCut: 3400 } });
    for (const edge of [300, 3400]) expect(between(band, edge, 1200)).toBeCloseTo(-3, 0);
    const tilted = await augment(impulse, { channel: { ripple: 0, tilt: -3, lowCut: 20, highCut: 20000 } });
    expect(between(tilted, 1600, 400)).toBeCloseTo(-6, 0);
  });

  it('aligns a recorded response to its direct sound', async () => {
    const folder = folderOf(Float32Array.of(0, 0, 0, 0.4, 0, 0.3));
    expectClose((await augment(impulse, { reverb: { folder } })).subarray(0, 4), [0.8, 0, 0.6, 0], 1e-6);
  });

  it.each([800, 48000])('adds recorded noise from a file of %i samples', async (length) => {
    const folder = folderOf(tone(1000, 16000, length));
    const added = minus(await augment(signal, { noise: { folder, snr: 0 } }), signal);
    expect(powerAt(added, 1 / 16) / 8000 ** 2).toBeCloseTo(1, 3);
  });

  it('follows changes in a subfolder, and passes over pipes and looping links', async () => {
    const folder = folderOf(tone(1000, 16000, 800));
    const settings = { noise: { folder, snr: 0 } };
    await augment(signal, settings);
    rmSync(join(folder, 'inner', 'a.WAV'));
    writeFileSync(join(folder, 'inner', 'b.wav'), encodeWav(mono(tone(2000, 16000, 800))));
    execFileSync('mkfifo', [join(folder, 'inner', 'pipe.wav')]);
    symlinkSync('loop', join(folder, 'inner', 'loop'));
    expect(powerAt(minus(await augment(signal, settings), signal), 1 / 8) / 8000 ** 2).toBeCloseTo(1, 3);
    expect(recordingsIn(folder)).toEqual([join(folder, 'inner', 'b.wav')]);
  });

  it('repeats by seed, leaves its input alone, and stays finite', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.nat(3000),
        fc.constantFrom(1000, 8000, 22050, 48000),
        async (seed, length, rate) => {
          const samples = noise(length);
          const first = await augment(samples, EVERYTHING, seed, rate);
          expectClose(await augment(samples, EVERYTHING, seed, rate), first, 0);
          expectClose(samples, noise(length), 0);
        },
      ),
    );
    expect(energy(await augment(new Float32Array(500), EVERYTHING))).toBe(0);
  });

  it('honours probabilities', async () => {
    let changed = 0;
    for (let seed = 0; seed < 1000; seed++)
      if ((await augment(Float32Array.of(1), { gain: { probability: 0.3 } }, seed))[0] !== 1) changed++;
    expect(Math.abs(changed - 300)).toBeLessThan(45);
  });

  it.each([
    [{ echo: {} }, /"echo".*speed, reverb/],
    [{ noise: true }, /noise is true/],
    [{ noise: { snr: [20, 5] } }, /noise.snr.*lower end first/],
    [{ noise: { snr: '5' } }, /noise.snr is "5"/],
    [{ noise: { kinds: ['pink'] } }, /"pink".*coloured/],
    [{ gain: { probability: 50 } }, /gain.probability is 50/],
    [{ reverb: { folder: 'rooms', rt60: 1 } }, /either that or reverb.folder/],
    [{ reverb: { folder: 'no-such-folder' } }, /no such folder/],
  ])('refuses %j', async (settings, message) => {
    await expect(augment(signal, settings)).rejects.toThrow(message);
  });

  it('refuses folders with nothing to hear', async () => {
    await expect(augment(signal, { noise: { folder: scratchFolder() } })).rejects.toThrow(/no audio files/);
    const folder = folderOf(new Float32Array(100));
    for (const effect of ['noise', 'reverb'])
      await expect(augment(signal, { [effect]: { folder } })).rejects.toThrow(/silent/);
  });
});
