// A stream has no whole utterance to survey, so each step of it is measured against the audio around that step.
import { concatBytes } from '../core/arrays/bytes.js';
import { rowRange, zeroFrames, type Frames } from '../core/arrays/matrix.js';
import { clamp } from '../numeric/clamp.js';
import type { Analysis } from './analyser.js';
import { joinFrames, lastRows } from './frame-blocks.js';
import { levelsOf } from './level.js';
import type { FeaturePlan } from './plan.js';
import {
  createShaper,
  dimensionsOf,
  finishBlock,
  type FeatureBlock,
  type Scale,
  type Shaper,
} from './shaper.js';
import type { Spectra } from './spectra/spectra.js';
import { speechPowers } from './speech-shapes.js';
import { findSpeech } from './speech.js';
import { checkSpeechIsKnown, LEVEL_MARGIN, splitProbes } from './survey.js';

const STEP_SECONDS = 0.1;
/** Levels come from this much earlier audio: enough to hold both speech and a pause. */
const HISTORY_SECONDS = 10;
/** The detector compares shapes over less. It is longer than a trimmed word, so no stretch passes for one. */
const SHAPE_HISTORY_SECONDS = 1.6;

const columnOf = (data: Float32Array): Frames => ({ rows: data.length, cols: 1, data });

function rowPeaks({ rows, cols, data }: Frames): Float32Array {
  const peaks = new Float32Array(rows).fill(-Infinity);
  for (let t = 0; t < rows; t++)
    for (let i = t * cols; i < (t + 1) * cols; i++) if (data[i] > peaks[t]) peaks[t] = data[i];
  return peaks;
}

function largest(values: Float32Array): number {
  let peak = -Infinity;
  for (let i = 0; i < values.length; i++) if (values[i] > peak) peak = values[i];
  return peak;
}

/** The latest frames of one measure, addressed by their place in the stream. */
interface Track {
  add(block: Frames): void;
  range(start: number, end: number): Frames;
  forget(before: number): void;
}

function track(): Track {
  let held: Frames = columnOf(new Float32Array());
  let first = 0;
  return {
    add(block) {
      held = held.rows > 0 ? joinFrames([held, block]) : block;
    },
    range: (start, end) =>
      rowRange(held, clamp(start - first, 0, held.rows), clamp(end - first, 0, held.rows)),
    forget(before) {
      if (before <= first || held.rows === 0) return;
      held = lastRows(held, held.rows - (before - first));
      first = before;
    },
  };
}

/** A shaper that needs no survey, and finishes its blocks. Frames wait for `lookahead` seconds of later ones. */
export function createRunningShaper(plan: FeaturePlan, lookahead: number): Shaper {
  const { settings, framing } = plan;
  checkSpeechIsKnown(settings);
  const hop = framing.hop / framing.sampleRate;
  const [step, history, shapeHistory] = [STEP_SECONDS, HISTORY_SECONDS, SHAPE_HISTORY_SECONDS].map(
    (seconds) => Math.max(Math.round(seconds / hop), 1),
  );
  const ahead = Math.round(lookahead / hop);
  const shape = createShaper(plan);
  const [values, linears, energies, peaks, linearPeaks, bands, powers] = Array.from({ length: 7 }, track);
  let mask: Uint8Array = new Uint8Array();
  let [done, received] = [0, 0];

  function add({ main, linear, probes }: Analysis): void {
    received += main.values.rows;
    values.add(main.values);
    energies.add(columnOf(main.energies));
    if (linear) linears.add(linear.values);
    if (settings.dynamicRange !== null) peaks.add(columnOf(rowPeaks(main.values)));
    if (settings.dynamicRange !== null && linear) linearPeaks.add(columnOf(rowPeaks(linear.values)));
    if (!probes) return;
    const speechBands = splitProbes(probes.values);
    bands.add(speechBands);
    powers.add(columnOf(speechPowers(speechBands)));
  }

  /** Shapes the frames from `done` to `end`, by what lies before `seen`. */
  function shapeUntil(end: number, seen: number, last: boolean): FeatureBlock {
    const around = (measure: Track): Float32Array => measure.range(done - history, seen).data;
    const scale: Scale = {
      peak: largest(around(peaks)),
      linearPeak: largest(around(linearPeaks)),
      level: settings.relativeLevel ? levelsOf(around(energies), LEVEL_MARGIN).level : 0,
    };
    if (settings.detectSpeech && end > done) {
      const from = Math.max(done - shapeHistory, 0);
      const levels = levelsOf(around(powers), settings.speechMargin);
      const speech = findSpeech(bands.range(from, seen), hop, settings, levels);
      mask = concatBytes([mask, speech.subarray(done - from, end - from)]);
    }
    const spectra = (measure: Track): Spectra => ({
      values: measure.range(done, end),
      energies: energies.range(done, end).data,
      peak: scale.peak,
    });
    const block = shape({ main: spectra(values), linear: plan.linear && spectra(linears) }, last, scale);
    done = end;
    return block;
  }

  return (analysis, last) => {
    add(analysis);
    const blocks: FeatureBlock[] = [];
    while (done + step + ahead <= received) blocks.push(shapeUntil(done + step, done + step + ahead, false));
    if (last) blocks.push(shapeUntil(received, received, true));
    for (const measure of [values, linears]) measure.forget(done);
    for (const measure of [energies, peaks, linearPeaks, powers]) measure.forget(done - history);
    bands.forget(done - shapeHistory);

    const features = joinFrames([
      zeroFrames(0, dimensionsOf(plan)),
      ...blocks.map((block) => block.features),
    ]);
    const linear =
      plan.linear &&
      joinFrames([zeroFrames(0, plan.linear.cols), ...blocks.flatMap((block) => block.linear ?? [])]);
    // Deltas hold frames back, and their mask waits with them.
    const speech = settings.detectSpeech ? mask.slice(0, features.rows) : undefined;
    mask = mask.subarray(features.rows);
    return finishBlock({ features, ...(linear && { linear }), ...(speech && { speech }) }, settings);
  };
}
