import { checkChoice, checkInteger } from '../../core/options.js';
import { keyedRandom, type Random } from '../../core/random.js';
import { type Audio } from '../audio.js';
import { meanSquare, scaleInPlace } from '../../numeric/samples.js';
import { filterInPlace, highPass, peak } from '../filters/biquad.js';
import { resampleSamples } from '../resample.js';
import { whiteNoise } from '../white-noise.js';
import { PHONES, PRONUNCIATIONS, SYNTHETIC_WORDS } from './lexicon.js';
import { CONTROL_STEP, renderTrack, TRACT_RATE, type Controls } from './vocal-tract.js';
import { factorNearOne, voiceOf, type Voice } from './voice.js';

export interface SynthesiseSpeechOptions {
  /** Any whole number. With the seed, it fixes the voice. */
  readonly speaker: number;
  /** From `SYNTHETIC_WORDS`. */
  readonly words: readonly string[];
  /** Each take has its own pitch, tempo, level, microphone and noise. 0 by default. */
  readonly take?: number;
  readonly seed?: number;
  /** 16,000 by default. The voice has nothing above 8 kHz. */
  readonly sampleRate?: number;
}

/** A word or phone, with its times in seconds. */
export interface SpokenUnit {
  readonly label: string;
  readonly start: number;
  readonly end: number;
}

export interface SyntheticSpeech {
  readonly audio: Audio;
  /** Pauses lie between the words, and have no entry. */
  readonly words: readonly SpokenUnit[];
  readonly phones: readonly SpokenUnit[];
}

const STEPS_A_SECOND = TRACT_RATE / CONTROL_STEP;
const NEUTRAL_FORMANTS = [500, 1500, 2500, 3400, 4400, 5400];
/** The share of a stop that is closure. */
const CLOSURE = 0.7;
const MOST_WORDS = 10_000;

function phoneTargets(name: string, voice: Voice, random: Random): Controls[] {
  const { formants, glide = formants, seconds, voicing, friction, hiss, isStop } = PHONES[name];
  const accent = voice.accent.get(name) ?? [];
  const aim = accent.map((factor) => factor * factorNearOne(random, 0.02));
  const stress = factorNearOne(random, 0.15);
  const pitch = voice.pitch * factorNearOne(random, 0.05);
  const steps = Math.round(seconds * voice.slowness * factorNearOne(random, 0.1) * STEPS_A_SECOND);
  return Array.from({ length: steps }, (_, step) => {
    const part = step / steps;
    const target = (k: number): number =>
      k < 3 ? (formants[k] + (glide[k] - formants[k]) * part) * aim[k] : NEUTRAL_FORMANTS[k];
    return {
      pitch,
      formants: voice.formantScales.map((scale, k) => scale * target(k)),
      voicing: voicing * stress,
      friction: isStop && part < CLOSURE ? 0 : friction * stress,
      hiss: hiss * aim[3] * voice.formantScales[3],
    };
  });
}

/** Articulators lag behind their targets, which blends each phone into the next. Pitch drifts down. */
function follow(targets: readonly Controls[]): Controls[] {
  const toward = (now: number, target: number, rate: number): number => now + rate * (target - now);
  let now = targets[0];
  return targets.map((target, step) => {
    now = {
      pitch: toward(now.pitch, target.pitch * (1.08 - (0.16 * step) / targets.length), 0.1),
      formants: now.formants.map((formant, k) => toward(formant, target.formants[k], 0.25)),
      voicing: toward(now.voicing, target.voicing, 0.45),
      friction: toward(now.friction, target.friction, 0.6),
      hiss: target.friction > 0 ? target.hiss : now.hiss,
    };
    return now;
  });
}

/** A microphone, a noise floor and a level, none of which depends on the speaker. */
function record(samples: Float32Array, random: Random): Float32Array {
  const colour = [400, 1500, 4500].map((hertz) =>
    peak((hertz * random.uniform(0.6, 1.5)) / TRACT_RATE, 0.8, random.uniform(-3, 3)),
  );
  filterInPlace(samples, [highPass(random.uniform(50, 110) / TRACT_RATE), ...colour]);
  const deviation = Math.sqrt(meanSquare(samples)) * 10 ** (-random.uniform(28, 38) / 20);
  const noise = whiteNoise(samples.length, random);
  let largest = 0;
  for (let i = 0; i < samples.length; i++) {
    samples[i] += deviation * noise[i];
    largest = Math.max(largest, Math.abs(samples[i]));
  }
  return scaleInPlace(samples, 10 ** (random.uniform(-18, -4) / 20) / largest);
}

/** Says words in an artificial voice, by source-filter synthesis (Klatt, 1980). For tests and examples. */
export function synthesiseSpeech(options: SynthesiseSpeechOptions): SyntheticSpeech {
  const { speaker, take = 0, seed = 0, sampleRate = TRACT_RATE } = options;
  checkInteger('The number of words', options.words.length, 1, MOST_WORDS);
  const keys = [checkInteger('speaker', speaker), checkInteger('take', take), options.words.join(' ')];
  const random = keyedRandom(seed, 'synthetic take', ...keys);
  const voice = voiceOf(seed, speaker, random);
  const targets: Controls[] = [];
  const words: SpokenUnit[] = [];
  const phones: SpokenUnit[] = [];
  const now = (): number => targets.length / STEPS_A_SECOND;

  function pause(seconds: number): void {
    const formants = NEUTRAL_FORMANTS.map((hertz, k) => hertz * voice.formantScales[k]);
    const rest = { pitch: voice.pitch, formants, voicing: 0, friction: 0, hiss: 3000 };
    for (let step = 0; step < seconds * STEPS_A_SECOND; step++) targets.push(rest);
  }

  pause(random.uniform(0.1, 0.2));
  for (const word of options.words) {
    const wordStart = now();
    for (const name of PRONUNCIATIONS.get(checkChoice('A word', word, SYNTHETIC_WORDS))?.split(' ') ?? []) {
      const start = now();
      targets.push(...phoneTargets(name, voice, random));
      phones.push({ label: name, start, end: now() });
    }
    words.push({ label: word, start: wordStart, end: now() });
    pause(random.uniform(0.04, 0.12));
  }
  pause(0.08);

  const samples = record(renderTrack(follow(targets), voice, random), random);
  return {
    audio: { sampleRate, channels: [resampleSamples(samples, TRACT_RATE, sampleRate)] },
    words,
    phones,
  };
}
