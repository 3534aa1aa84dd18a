// The other forms in which a network hears an enrollment: as a telephone would carry it, and as other voices.
import { meanSquare, scaleInPlace } from '../../numeric/samples.js';
import { filterInPlace, highPass, lowPass } from '../../audio/filters/biquad.js';
import { resampleSamples } from '../../audio/resample.js';

/** At these speeds a recording is another person's voice, on much the same channel. */
export const WARP_SPEEDS: readonly number[] = [0.8, 1.25];
/** Hertz. A recording that reaches no further is taken to have come through a telephone. */
export const TELEPHONE_BANDWIDTH = 4500;

const LINE_RATE = 8000;
/** ITU-T G.712's pass band, in hertz. */
const [LINE_LOW, LINE_HIGH] = [300, 3400];
/** The sections of an eighth-order Butterworth filter. */
const BUTTERWORTH_QS = [0.5098, 0.6013, 0.9, 2.5629];
const MU = 255;
const MU_LEVELS = 127;
/** −26 dB, the usual level of speech in ITU-T tests. */
const SPEECH_LEVEL = 0.05;

/** A copy at the usual level. Filter banks have a fixed floor, so a very quiet recording would lose its weak bands. */
export function levelled(samples: Float32Array): Float32Array {
  return scaleInPlace(samples.slice(), SPEECH_LEVEL / (Math.sqrt(meanSquare(samples)) || 1));
}

/** G.711's rounding, whose noise fills the bands that the filters emptied. */
function companded(sample: number): number {
  const level = Math.round((MU_LEVELS * Math.log1p(MU * Math.abs(sample))) / Math.log1p(MU));
  return (Math.sign(sample) * Math.expm1((level / MU_LEVELS) * Math.log1p(MU))) / MU;
}

/** The samples after a telephone line, at their own rate again. */
export function throughTelephone(samples: Float32Array, sampleRate: number): Float32Array {
  const sections = BUTTERWORTH_QS.flatMap((q) => [
    highPass(LINE_LOW / LINE_RATE, q),
    lowPass(LINE_HIGH / LINE_RATE, q),
  ]);
  const line = filterInPlace(resampleSamples(samples, sampleRate, LINE_RATE).slice(), sections);
  return resampleSamples(levelled(line).map(companded), LINE_RATE, sampleRate);
}

/** The samples played at another speed, which moves pitch and formants together. */
export function atSpeed(samples: Float32Array, speed: number): Float32Array {
  return resampleSamples(samples, Math.round(16_000 * speed), 16_000);
}
