// A recogniser's features. One decoding of a recording serves its audit, each copy and each set of features.
import type { Audio } from '../../audio/audio.js';
import { defineTask, type Task } from '../../core/work/executor.js';
import { encodeUtf8 } from '../../core/text/text.js';
import { withPassingFrames } from '../../features/frame-memory.js';
import type { Moments } from '../../features/normalise.js';
import { shapeSamples } from '../../features/passes.js';
import { planFeatures } from '../../features/plan.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { finishBlock, type FeatureBlock } from '../../features/shaper.js';
import type { ItemWriter } from '../../store/shards/shard-writer.js';
import { writeShard, type ShardJob, type ShardResult } from '../../store/shards/write-shard.js';
import type { StoreReference } from '../../store/store-reference.js';
import type { ExtractionInput, ExtractionItem } from './extraction-task.js';
import { audioLoader, type LongAudio } from './read-items.js';
import {
  augmentedCopy,
  checkHasSpeech,
  locateFault,
  momentsOf,
  MOST_AUGMENTED_SAMPLES,
  shapeAudio,
  shapeOriginal,
  tallyReading,
} from './shape-items.js';
import { suppliedMask } from './speech-masks.js';

/** Four minutes at 16 kHz. Longer audio is decoded again for each pass. */
const MOST_HELD_SAMPLES = 1 << 22;

/** All the sets of one store have the same sample rate. */
export interface FeatureSet {
  readonly settings: FeatureSettings;
  /** For the recordings themselves. Copies use the detector. */
  readonly masks?: StoreReference;
}

export interface SpeechInput extends Pick<ExtractionInput, 'utterances' | 'items' | 'augment'> {
  readonly sets: readonly FeatureSet[];
  readonly withFacts: boolean;
}

export const arrayOfSet = (set: number): string => `features-${set}`;

function itemFiller(input: SpeechInput): (item: ExtractionItem, writer: ItemWriter) => Promise<void> {
  const { utterances, sets, augment, withFacts } = input;
  const mostSamples = augment ? MOST_AUGMENTED_SAMPLES : MOST_HELD_SAMPLES;
  const load = audioLoader(utterances, sets[0].settings.sampleRate, { mostSamples, withFacts });
  let lastSound = -1;

  async function writeSets(
    audio: Audio | LongAudio,
    id: string,
    isCopy: boolean,
    writer?: ItemWriter,
  ): Promise<void> {
    for (const [set, { settings, masks }] of sets.entries()) {
      const plan = planFeatures(Object.freeze(settings), audio.sampleRate); // frozen, so that its plan is found at once
      const mask = isCopy ? undefined : masks && suppliedMask(masks, id);
      const isNormalised = settings.normalise === 'utterance';
      const append = (block: FeatureBlock, moments?: Moments): void =>
        writer?.append(arrayOfSet(set), finishBlock(block, settings, moments).features);
      let bandwidth: number | undefined;
      if ('read' in audio || isNormalised) {
        const shaped = await (isCopy ? shapeAudio : shapeOriginal)(plan, audio, id, mask);
        if (!writer) continue;
        const moments = isNormalised ? await momentsOf(plan, shaped) : undefined;
        for await (const block of shaped.blocks()) append(block, moments);
        bandwidth = shaped.survey?.bandwidth;
      } else {
        bandwidth = withPassingFrames(() => {
          const { survey, block } = shapeSamples(plan, audio.channels[0], { id, speech: mask });
          if (!isCopy) checkHasSpeech(survey, mask);
          append(block);
          return survey.bandwidth;
        });
      }
      if (set === 0)
        writer?.append('bandwidth', { rows: 1, cols: 1, data: Float32Array.of(bandwidth ?? Infinity) });
    }
  }

  return async (item, writer) => {
    const utterance = utterances[item.utterance];
    const audio = await load(item.utterance);
    if (augment && item.copy > 0) {
      // A bad recording has no copies, whether or not this task was given the original too.
      if (lastSound !== item.utterance) await writeSets(audio, utterance.id, false);
      lastSound = item.utterance;
      return writeSets(await augmentedCopy(audio, augment, utterance.id, item.copy), item.id, true, writer);
    }
    await writeSets(audio, utterance.id, false, writer);
    lastSound = item.utterance;
    tallyReading(writer, utterance, audio);
    if ('read' in audio || !audio.facts) return;
    const data = encodeUtf8(JSON.stringify(audio.facts));
    writer.append('facts', { rows: data.length, cols: 1, data });
  };
}

export const speechTask: Task<ShardJob<SpeechInput>, ShardResult> = defineTask(
  import.meta.url,
  'speechTask',
  (job) => {
    const { items, utterances } = job.input;
    const fill = itemFiller(job.input);
    return writeShard(job, (position, writer) =>
      fill(items[position], writer).catch((error: unknown) => {
        throw locateFault(utterances[items[position].utterance], error);
      }),
    );
  },
);
