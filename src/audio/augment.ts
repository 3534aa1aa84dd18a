import { keyedRandom, type Random } from '../core/random.js';
import { checkAudio, type Audio } from './audio.js';
import { meanSquare, scaleInPlace } from '../numeric/samples.js';
import { microphoneResponse } from './augment/microphone.js';
import { NOISE_MAKERS } from './augment/noise.js';
import { recordedNoise, recordedResponse } from './augment/recordings.js';
import { roomResponse } from './augment/room.js';
import {
  checkAugmentSettings,
  draw,
  NOISE_KINDS,
  type AugmentSettings,
  type EffectName,
  type EffectSettings,
} from './augment/settings.js';
import { drawSpeedSteps, SPEED_STEPS } from './augment/speed.js';
import { convolve } from './filters/convolve.js';
import { resampleSamples } from './resample.js';

export { checkAugmentSettings, type AugmentSettings };

/** Returns new arrays, or the input arrays unchanged. */
type Effect<Name extends EffectName> = (
  audio: Audio,
  settings: EffectSettings<Name>,
  random: Random,
) => Float32Array[] | Promise<Float32Array[]>;

const powerOf = (channels: readonly Float32Array[]): number =>
  channels.reduce((sum, samples) => sum + meanSquare(samples), 0) / channels.length;

/** Convolves, and restores the power. */
function filtered({ channels }: Audio, response: Float32Array, delay = 0): Float32Array[] {
  const output = channels.map((samples) => convolve(samples, response, delay));
  const gain = Math.sqrt(powerOf(channels) / (powerOf(output) || 1));
  return output.map((samples) => scaleInPlace(samples, gain));
}

const EFFECTS: { readonly [Name in EffectName]: Effect<Name> } = {
  speed({ channels }, settings, random) {
    const steps = drawSpeedSteps(settings, random);
    return channels.map((samples) => resampleSamples(samples, steps, SPEED_STEPS));
  },
  async reverb(audio, settings, random) {
    if (!settings.folder) return filtered(audio, roomResponse(settings, audio.sampleRate, random));
    const { response, delay } = await recordedResponse(settings.folder, audio.sampleRate, random);
    return filtered(audio, response, delay);
  },
  channel: (audio, settings, random) =>
    filtered(audio, microphoneResponse(settings, audio.sampleRate, random)),
  async noise({ channels, sampleRate }, settings, random) {
    const { folder, kinds = NOISE_KINDS } = settings;
    const { length } = channels[0];
    const power = powerOf(channels) * 10 ** (-draw(settings, 'snr', random) / 10);
    const noise = folder
      ? await recordedNoise(folder, length, sampleRate, random)
      : NOISE_MAKERS[kinds[random.integer(kinds.length)]](length, sampleRate, random);
    const gain = Math.sqrt(power / (meanSquare(noise) || 1));
    return channels.map((samples, c) =>
      scaleInPlace(c < channels.length - 1 ? noise.slice() : noise, gain, samples),
    );
  },
  gain({ channels }, settings, random) {
    const gain = 10 ** (draw(settings, 'decibels', random) / 20);
    return channels.map((samples) => scaleInPlace(samples.slice(), gain));
  },
};

async function maybeApply<Name extends EffectName>(
  audio: Audio,
  name: Name,
  settings: AugmentSettings[Name],
  random: Random,
): Promise<Audio> {
  if (!settings || audio.channels[0].length === 0 || random.uniform() >= (settings.probability ?? 1))
    return audio;
  return { sampleRate: audio.sampleRate, channels: await EFFECTS[name](audio, settings, random) };
}

/**
 * A randomly altered version of `audio`, which is left as it is. Only `speed` moves anything in time, and
 * `reverb` and `channel` keep the power. All channels get the same room, microphone and noise.
 */
export async function augmentAudio(audio: Audio, settings: AugmentSettings, random: Random): Promise<Audio> {
  checkAudio(audio);
  checkAugmentSettings(settings);
  // Each effect has draws of its own, so turning one on or off leaves the others as they were.
  const key = random.integer(2 ** 53);
  let result = audio;
  for (const name of Object.keys(EFFECTS) as EffectName[])
    result = await maybeApply(result, name, settings[name], keyedRandom(key, name));
  return result;
}
