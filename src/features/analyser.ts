import { keyedRandom } from '../core/random.js';
import { createFramer } from './spectra/framing.js';
import type { FeaturePlan } from './plan.js';
import { computeSpectra, type Spectra } from './spectra/spectra.js';

/** The per-frame results that do not depend on the rest of the utterance. */
export interface Analysis {
  readonly main: Spectra;
  readonly linear?: Spectra;
  readonly probes?: Spectra;
}

/** Takes mono audio in chunks, at the plan's rate. `last` marks the final chunk. */
export type Analyser = (chunk: Float32Array, last: boolean) => Analysis;

/** Dither and whole-signal pre-emphasis, which carry on from one chunk to the next. */
function createConditioner({ settings }: FeaturePlan, id: string): (chunk: Float32Array) => Float32Array {
  const preemphasis = settings.preemphasiseFrames ? 0 : settings.preemphasis;
  const deviation = settings.dither / settings.sampleScale;
  if (preemphasis === 0 && deviation === 0) return (chunk) => chunk;
  const random = keyedRandom(settings.seed, 'dither', id);
  let carried = 0;
  return (chunk) => {
    const output = new Float32Array(chunk.length);
    let previous = carried;
    for (let i = 0; i < chunk.length; i++) {
      const sample = deviation > 0 ? chunk[i] + deviation * random.normal() : chunk[i];
      output[i] = sample - preemphasis * previous;
      previous = sample;
    }
    carried = previous;
    return output;
  };
}

/** `id` keys the dither, so that each utterance has noise of its own. */
export function createAnalyser(plan: FeaturePlan, id = ''): Analyser {
  const condition = createConditioner(plan, id);
  const frame = createFramer(plan.framing);
  const frameUntouched = createFramer(plan.framing);
  return (chunk, last) => {
    const runs = frame(condition(chunk), last);
    return {
      main: computeSpectra(plan.main, runs),
      linear: plan.linear && computeSpectra(plan.linear, runs),
      probes: plan.probes && computeSpectra(plan.probes, frameUntouched(chunk, last)),
    };
  };
}
