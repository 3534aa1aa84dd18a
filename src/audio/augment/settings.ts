import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkNumber } from '../../core/options.js';
import type { Random } from '../../core/random.js';

/** A fixed value, or the lowest and highest of a random one. */
export type AugmentRange = number | readonly [number, number];

export const NOISE_KINDS = ['coloured', 'modulated', 'hum', 'clicks'] as const;
export type NoiseKind = (typeof NOISE_KINDS)[number];

/**
 * Plain JSON. The effects that are present apply in this order, each with its `probability` (1 by default).
 * `{}` gives an effect its defaults.
 */
export interface AugmentSettings {
  /** Tempo and pitch together, in steps of 0.01. This alone changes the length. */
  readonly speed?: {
    readonly probability?: number;
    /** [0.9, 1.1] by default. */
    readonly factor?: AugmentRange;
  };
  readonly reverb?: {
    readonly probability?: number;
    /** Seconds for a generated room to decay by 60 dB: [0.12, 0.9] by default. */
    readonly rt60?: AugmentRange;
    /** Direct energy over reflected, in decibels: [-3, 15] by default. */
    readonly directRatio?: AugmentRange;
    /** Recorded impulse responses, used instead of generated rooms. */
    readonly folder?: string;
  };
  /** A random microphone and line. */
  readonly channel?: {
    readonly probability?: number;
    /** The standard deviation of its humps and dips, in decibels: [1, 6] by default. */
    readonly ripple?: AugmentRange;
    /** Decibels an octave: [-2.5, 2.5] by default. */
    readonly tilt?: AugmentRange;
    /** Hertz: [30, 400] by default. */
    readonly lowCut?: AugmentRange;
    /** Hertz: [3000, 14000] by default. A cut near or above the Nyquist frequency is left out. */
    readonly highCut?: AugmentRange;
  };
  readonly noise?: {
    readonly probability?: number;
    /** The whole clip's power over the noise's, in decibels: [5, 30] by default. */
    readonly snr?: AugmentRange;
    /** Of generated noise: all by default. Name one twice to draw it twice as often. */
    readonly kinds?: readonly NoiseKind[];
    /** Recorded noises, used instead of generated ones. */
    readonly folder?: string;
  };
  readonly gain?: {
    readonly probability?: number;
    /** [-12, 6] by default. Nothing is clipped. */
    readonly decibels?: AugmentRange;
  };
}

export type EffectName = keyof AugmentSettings;
export type EffectSettings<Name extends EffectName> = NonNullable<AugmentSettings[Name]>;

/** Each range's default, and the limits on it. */
const RANGES = {
  factor: { usual: [0.9, 1.1], limits: [0.5, 2] },
  rt60: { usual: [0.12, 0.9], limits: [0.02, 10] },
  directRatio: { usual: [-3, 15], limits: [-30, 60] },
  ripple: { usual: [1, 6], limits: [0, 15] },
  tilt: { usual: [-2.5, 2.5], limits: [-6, 6] },
  lowCut: { usual: [30, 400], limits: [10, 2000] },
  highCut: { usual: [3000, 14000], limits: [500, 1e6] },
  snr: { usual: [5, 30], limits: [-40, 120] },
  decibels: { usual: [-12, 6], limits: [-120, 120] },
} as const;
type RangeName = keyof typeof RANGES;

const FIELDS: { readonly [Name in EffectName]: readonly (keyof EffectSettings<Name>)[] } = {
  speed: ['probability', 'factor'],
  reverb: ['probability', 'rt60', 'directRatio', 'folder'],
  channel: ['probability', 'ripple', 'tilt', 'lowCut', 'highCut'],
  noise: ['probability', 'snr', 'kinds', 'folder'],
  gain: ['probability', 'decibels'],
};
const GENERATED_ONLY = ['rt60', 'directRatio', 'kinds'];

function refuse(name: string, value: unknown, wanted: string): never {
  throw new SonorantError('bad-option', {
    problem: `${name} is ${JSON.stringify(value)}.`,
    remedy: `Give ${wanted}.`,
  });
}

function entriesOf<Key extends string>(name: string, value: unknown, keys: readonly Key[]): [Key, unknown][] {
  if (typeof value !== 'object' || !value || Array.isArray(value))
    refuse(name, value, 'an object, such as {}');
  const given = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return given.map(([key, entry]) => [checkChoice(`A key of ${name}`, key, keys), entry]);
}

function checkRange(name: string, value: unknown, [least, most]: readonly number[]): void {
  const ends: unknown[] = Array.isArray(value) ? value : [value, value];
  if (ends.length !== 2) refuse(name, value, 'a number, or [lowest, highest]');
  const [low, high] = ends.map((end) => checkNumber(name, end as number, least, most));
  if (low > high) refuse(name, value, 'the lower end first');
}

/** Returns `value` if it is valid settings, such as parsed JSON, and otherwise names the field at fault. */
export function checkAugmentSettings(value: unknown): AugmentSettings {
  for (const [effect, settings] of entriesOf(
    'the augmentation',
    value,
    Object.keys(FIELDS) as EffectName[],
  )) {
    const fields = new Map(entriesOf(effect, settings, FIELDS[effect]));
    for (const [field, entry] of fields) {
      const name = `${effect}.${field}`;
      if (fields.has('folder') && GENERATED_ONLY.includes(field))
        refuse(name, entry, `either that or ${effect}.folder`);
      if (field === 'probability') {
        checkNumber(name, entry as number, 0, 1);
      } else if (field === 'folder') {
        if (typeof entry !== 'string' || entry === '') refuse(name, entry, 'the path of a folder');
      } else if (field === 'kinds') {
        if (!Array.isArray(entry) || entry.length === 0)
          refuse(name, entry, `a list from: ${NOISE_KINDS.join(', ')}`);
        for (const kind of entry) checkChoice(name, kind as string, NOISE_KINDS);
      } else {
        checkRange(name, entry, RANGES[field].limits);
      }
    }
  }
  return value as AugmentSettings;
}

/** Uniform in the logarithm, as suits times and frequencies. */
export function logUniform(random: Random, low: number, high: number): number {
  return low * (high / low) ** random.uniform();
}

/** A value from a setting's range, or from its default range. */
export function draw<Name extends RangeName>(
  settings: { readonly [Key in Name]?: AugmentRange },
  name: Name,
  random: Random,
): number {
  const range: AugmentRange = settings[name] ?? RANGES[name].usual;
  const [low, high] = typeof range === 'number' ? [range, range] : range;
  return ['rt60', 'lowCut', 'highCut'].includes(name)
    ? logUniform(random, low, high)
    : random.uniform(low, high);
}
