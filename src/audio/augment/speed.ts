import { keyedRandom, type Random } from '../../core/random.js';
import { draw, type AugmentSettings, type EffectSettings } from './settings.js';

export const SPEED_STEPS = 100;

/** The speed, in hundredths. */
export function drawSpeedSteps(settings: EffectSettings<'speed'>, random: Random): number {
  return Math.round(SPEED_STEPS * draw(settings, 'factor', random));
}

/** The speed at which `augmentAudio` plays any audio, given the same settings and a `random` of the same key. */
export function drawnSpeed({ speed }: AugmentSettings, random: Random): number {
  const own = keyedRandom(random.integer(2 ** 53), 'speed');
  return speed && own.uniform() < (speed.probability ?? 1) ? drawSpeedSteps(speed, own) / SPEED_STEPS : 1;
}
