import type { Random } from '../../core/random.js';
import { meanSquare, scaleInPlace } from '../../numeric/samples.js';
import { whiteNoise } from '../white-noise.js';
import { draw, logUniform, type EffectSettings } from './settings.js';

/** The amplitude falls by 60 dB in e^-6.9. */
const DECAY_EXPONENT = Math.log(1000);

/**
 * The impulse response of a random room: the direct sound at sample 0, a gap, then reflections that thicken
 * into exponentially decaying noise (Moorer, 1979). The treble dies away sooner than the bass.
 */
export function roomResponse(
  settings: EffectSettings<'reverb'>,
  sampleRate: number,
  random: Random,
): Float32Array {
  const decayLength = draw(settings, 'rt60', random) * sampleRate;
  const directRatio = draw(settings, 'directRatio', random);
  const gap = Math.ceil(logUniform(random, 0.001, 0.015) * sampleRate);
  const diffuseAfter = random.uniform(0.05, 0.15) * decayLength;
  const smoothing = 1 - Math.exp((-2 * Math.PI * logUniform(random, 1500, 5000)) / sampleRate);
  const bassStep = Math.exp(-DECAY_EXPONENT / decayLength);
  const trebleStep = bassStep ** random.uniform(1, 2);

  const response = whiteNoise(gap + Math.ceil(decayLength), random).fill(0, 0, gap);
  // The density of reflections grows with the square of time. Sparse ones are louder, to keep the energy.
  for (let i = 1; i < diffuseAfter; i++) {
    const density = Math.max((i / diffuseAfter) ** 2, 0.02);
    response[gap + i] *= random.uniform() < density ? 1 / Math.sqrt(density) : 0;
  }
  for (let i = gap, bass = 0, bassGain = 1, trebleGain = 1; i < response.length; i++) {
    bass += smoothing * (response[i] - bass);
    response[i] = bass * bassGain + (response[i] - bass) * trebleGain;
    bassGain *= bassStep;
    trebleGain *= trebleStep;
  }
  scaleInPlace(
    response,
    Math.sqrt(10 ** (-directRatio / 10) / (meanSquare(response) * response.length || 1)),
  );
  response[0] = 1;
  return response;
}
