import { keyedRandom, type Random } from '../../core/random.js';
import { clamp } from '../../numeric/clamp.js';
import { PHONES } from './lexicon.js';

/** What sets one synthetic speaker apart. */
export interface Voice {
  /** Hertz. */
  readonly pitch: number;
  /** Multiplies the length of every phone. */
  readonly slowness: number;
  /** Multiplies each of the six formants: mostly the length of the vocal tract. */
  readonly formantScales: readonly number[];
  readonly bandwidthScale: number;
  /** The share of a pitch period for which the glottis is open. */
  readonly openQuotient: number;
  readonly breathiness: number;
  /** For each phone, factors on its first three formants and its friction peak. */
  readonly accent: ReadonlyMap<string, readonly number[]>;
}

/** A factor near 1, whose logarithm has this standard deviation. */
export function factorNearOne(random: Random, deviation: number): number {
  return Math.exp(deviation * clamp(random.normal(), -2.5, 2.5));
}

/** A speaker's voice on one occasion: never quite the same twice. */
export function voiceOf(seed: number, speaker: number, occasion: Random): Voice {
  const random = keyedRandom(seed, 'synthetic speaker', speaker);
  const trait = (betweenSpeakers: number, betweenTakes: number): number =>
    factorNearOne(random, betweenSpeakers) * factorNearOne(occasion, betweenTakes);
  const smallness = random.uniform();
  const tract = (0.93 + 0.26 * smallness) * trait(0.02, 0.012);
  return {
    pitch: 95 * 2.3 ** smallness * trait(0.12, 0.07),
    slowness: trait(0.06, 0.08),
    formantScales: Array.from({ length: 6 }, () => tract * trait(0.035, 0.012)),
    bandwidthScale: trait(0.2, 0.08),
    openQuotient: 0.55 * trait(0.15, 0.06),
    breathiness: 0.04 * trait(0.5, 0.2),
    accent: new Map(
      Object.keys(PHONES).map((name) => [name, [0.04, 0.04, 0.03, 0.08].map((spread) => trait(spread, 0))]),
    ),
  };
}
