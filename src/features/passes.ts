// The passes over one utterance: the survey, then the features. Short audio is analysed once for both.
import { SonorantError } from '../core/errors.js';
import { counted } from '../core/text/text.js';
import type { WorkOptions } from '../core/work/work.js';
import { createAnalyser, type Analysis } from './analyser.js';
import type { FeaturePlan } from './plan.js';
import { createShaper, type FeatureBlock } from './shaper.js';
import { createSurveyor, surveyedSettings, type Survey } from './survey.js';

export interface ComputeFeaturesOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Keys the dither. With an item's id, the features equal those that `extractFeatures` stores for it. */
  readonly id?: string;
  /** A speech mask to use in place of the detector's: a value for each frame, 0 where there is no speech. */
  readonly speech?: ArrayLike<number>;
}

/** An utterance's features, before `finishBlock`. */
export interface ShapedUtterance {
  /** Absent if nothing needed it. */
  readonly survey?: Survey;
  /** For audio that is not in memory, each call reads it again. */
  blocks(): Iterable<FeatureBlock> | AsyncIterable<FeatureBlock>;
}

/** Mono samples in memory, at the plan's rate. */
export function shapeSamples(
  plan: FeaturePlan,
  samples: Float32Array,
  { id, speech }: ComputeFeaturesOptions,
): { survey: Survey; block: FeatureBlock } {
  const surveyor = createSurveyor(plan, speech);
  const analysis = createAnalyser(plan, id)(samples, true);
  if (analysis.main.values.rows === 0) {
    const { sampleRate, leastSamples } = plan.framing;
    const [has, needs] = [samples.length, Math.max(leastSamples, 1)].map((count) => counted(count, 'sample'));
    throw new SonorantError('bad-data', {
      problem: `The audio is too short: it has ${has} at ${sampleRate} Hz, and a frame needs ${needs}.`,
      remedy: 'Give a longer recording.',
    });
  }
  surveyor.add(analysis);
  const survey = surveyor.finish();
  return { survey, block: createShaper(plan, survey)(analysis, true) };
}

/** Audio of any length that `read` can give more than once, in chunks at the plan's rate. */
export async function shapeChunks(
  plan: FeaturePlan,
  read: () => AsyncIterable<Float32Array>,
  { id, speech }: ComputeFeaturesOptions,
): Promise<ShapedUtterance> {
  async function* analyses(): AsyncGenerator<[analysis: Analysis, last: boolean]> {
    const analyse = createAnalyser(plan, id);
    for await (const chunk of read()) yield [analyse(chunk, false), false];
    yield [analyse(new Float32Array(), true), true];
  }

  let survey: Survey | undefined;
  if (speech || surveyedSettings(plan.settings).length > 0) {
    const surveyor = createSurveyor(plan, speech);
    for await (const [analysis] of analyses()) surveyor.add(analysis);
    survey = surveyor.finish();
  }
  return {
    survey,
    async *blocks() {
      const shape = createShaper(plan, survey);
      for await (const [analysis, last] of analyses()) yield shape(analysis, last);
    },
  };
}
