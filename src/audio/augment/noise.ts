// Generated background noises, at no particular level.
import type { Random } from '../../core/random.js';
import { meanSquare } from '../../numeric/samples.js';
import { highPass, impulseResponse, slope } from '../filters/biquad.js';
import { convolve } from '../filters/convolve.js';
import { whiteNoise } from '../white-noise.js';
import { randomRipple } from './microphone.js';
import { logUniform, type NoiseKind } from './settings.js';

type NoiseMaker = (length: number, sampleRate: number, random: Random) => Float32Array;

const COLOUR_SECONDS = 0.032;
const CYCLE_POINTS = 2048;
const MOST_HARMONICS = 30;
const SINE = Float32Array.from({ length: CYCLE_POINTS }, (_, i) =>
  Math.sin((2 * Math.PI * i) / CYCLE_POINTS),
);

/** From brown through pink and white to a little blue, with humps, and without inaudible rumble. */
function colour(samples: Float32Array, sampleRate: number, random: Random): Float32Array {
  const sections = [
    highPass(Math.min(logUniform(random, 50, 300) / sampleRate, 0.25)),
    ...slope(100 / sampleRate, random.uniform(-6, 1.5)),
    ...randomRipple(sampleRate, random.uniform(0, 5), random),
  ];
  return convolve(samples, impulseResponse(sections, Math.ceil(COLOUR_SECONDS * sampleRate)));
}

/** Fans, air conditioning, hiss. */
const coloured: NoiseMaker = (length, sampleRate, random) =>
  colour(whiteNoise(length, random), sampleRate, random);

/** Traffic, wind or a distant crowd: noise whose level varies, at up to the rate of syllables. */
const modulated: NoiseMaker = (length, sampleRate, random) => {
  const samples = coloured(length, sampleRate, random);
  const stretch = Math.ceil(sampleRate / logUniform(random, 0.5, 10));
  const depth = random.uniform(3, 9);
  const nextLevel = (): number => 10 ** ((depth * random.normal()) / 20);
  for (let start = 0, level = nextLevel(); start < length; start += stretch) {
    const step = (nextLevel() - level) / stretch;
    for (let i = start, end = Math.min(length, start + stretch); i < end; i++) samples[i] *= level += step;
  }
  return samples;
};

/** Mains at 50 or 60 Hz, or a motor, over a quieter steady noise. */
const hum: NoiseMaker = (length, sampleRate, random) => {
  const fundamental = [50, 60, logUniform(random, 70, 400)][random.integer(3)] / sampleRate;
  const rollOff = random.uniform(0.3, 1.5);
  const cycle = new Float32Array(CYCLE_POINTS + 1);
  for (let harmonic = 1; harmonic <= MOST_HARMONICS && harmonic * fundamental < 0.5; harmonic++) {
    const amplitude = random.uniform() / harmonic ** rollOff;
    const shift = random.integer(CYCLE_POINTS);
    for (let i = 0; i <= CYCLE_POINTS; i++)
      cycle[i] += amplitude * SINE[(harmonic * i + shift) & (CYCLE_POINTS - 1)];
  }
  const samples = coloured(length, sampleRate, random);
  const gain = Math.sqrt(meanSquare(samples) / (meanSquare(cycle) || 1)) * 10 ** (random.uniform(5, 25) / 20);
  const step = (fundamental % 1) * CYCLE_POINTS;
  for (let i = 0, phase = 0; i < length; i++) {
    const at = phase | 0;
    samples[i] += gain * (cycle[at] + (phase - at) * (cycle[at + 1] - cycle[at]));
    phase += step;
    if (phase >= CYCLE_POINTS) phase -= CYCLE_POINTS;
  }
  return samples;
};

/** Keys, cutlery, footsteps: short bursts at random times, over a quieter steady noise. */
const clicks: NoiseMaker = (length, sampleRate, random) => {
  const samples = whiteNoise(length, random);
  const meanWait = sampleRate / logUniform(random, 1, 12);
  const decay = Math.exp(-1 / (logUniform(random, 0.002, 0.03) * sampleRate));
  for (let i = 0, burst = 0; i < length; burst = logUniform(random, 5, 50)) {
    const end = Math.min(length, i + Math.ceil(-meanWait * Math.log(1 - random.uniform())));
    for (; i < end && burst > 0.01; i++) samples[i] *= 1 + (burst *= decay);
    i = end;
  }
  return colour(samples, sampleRate, random);
};

export const NOISE_MAKERS: Readonly<Record<NoiseKind, NoiseMaker>> = { coloured, modulated, hum, clicks };
