// Divides a stream into frames of 10 ms, and says which are speech.
import { joinChunks } from '../../audio/audio.js';
import { concatBytes } from '../../core/arrays/bytes.js';
import { zeroFrames } from '../../core/arrays/matrix.js';
import { createFeatureStream } from '../../features/feature-stream.js';
import { joinFrames, lastRows } from '../../features/frame-blocks.js';
import { featureSettings } from '../../features/settings/presets.js';
import type { FeatureBlock } from '../../features/shaper.js';
import { MASK_SECONDS, STRICT } from '../detectors/energy-detector.js';
import { findTones } from '../detectors/steady-tones.js';
import { voicingDetector } from './voicing.js';

/** Between the two for recordings: a stream has long gaps, and must still hear a quiet voice after a loud one. */
const SETTINGS = featureSettings(STRICT.settings, { speechRange: 35, speechMargin: 6 });
const LOOKAHEAD_SECONDS = 0.1;
/** A loud frame is speech if it is no tone, and a voiced sound lies within so many frames before or after it. */
const FRAMES_BEFORE = 30;
const FRAMES_AFTER = 10;

export interface Frame {
  readonly samples: Float32Array;
  readonly isSpeech: boolean;
  /** Seconds. */
  readonly start: number;
  readonly end: number;
}

/** Takes mono blocks, and returns the frames that are settled. `last` marks the final block. */
export function speechFramer(sampleRate: number): (block: Float32Array, last: boolean) => Frame[] {
  const hop = Math.floor(sampleRate * MASK_SECONDS);
  const stream = createFeatureStream(SETTINGS, sampleRate, { lookahead: LOOKAHEAD_SECONDS });
  const isVoiced = voicingDetector(sampleRate);
  let powers = zeroFrames(0, SETTINGS.bands);
  // Both begin at frame `done`.
  let samples: Float32Array = new Float32Array();
  let speech: Uint8Array = new Uint8Array();
  let done = 0;
  /** For each row of `powers`. */
  const voiced: boolean[] = [];
  const frameAt = (t: number): Float32Array => samples.subarray(t * hop, (t + 1) * hop);

  function add(block: FeatureBlock): void {
    powers = joinFrames([powers, block.features]);
    block.speech?.forEach((isLoud, t) => voiced.push(isVoiced(frameAt(speech.length + t), isLoud > 0)));
    speech = concatBytes([speech, block.speech ?? new Uint8Array()]);
  }

  return (block, last) => {
    [samples] = joinChunks([[samples], [block]]);
    add(stream.push(block));
    if (last) add(stream.finish());
    const length = last ? speech.length : speech.length - FRAMES_AFTER;
    if (length <= 0) return [];
    const tones = findTones(powers);
    const hasVoice = voiced.map((value, row) => value && !tones[row]);
    const frames = Array.from({ length }, (_, t) => {
      const row = powers.rows - speech.length + t;
      const nearby = hasVoice.slice(Math.max(row - FRAMES_BEFORE, 0), row + FRAMES_AFTER + 1);
      const own = frameAt(t);
      const first = (done + t) * hop;
      const [start, end] = [first / sampleRate, (first + own.length) / sampleRate];
      return { samples: own, isSpeech: speech[t] > tones[row] && nearby.includes(true), start, end };
    });
    done += length;
    samples = samples.subarray(length * hop);
    speech = speech.subarray(length);
    powers = lastRows(powers, speech.length + FRAMES_BEFORE);
    voiced.splice(0, voiced.length - powers.rows);
    return frames;
  };
}
