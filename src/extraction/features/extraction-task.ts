import type { AugmentSettings } from '../../audio/augment.js';
import { defineTask } from '../../core/work/executor.js';
import type { Utterance } from '../../corpus/corpus.js';
import { RATE_COLUMN } from '../store-timing.js';
import { countSet } from '../../features/frame-blocks.js';
import { frameCount } from '../../features/spectra/framing.js';
import { momentsToRow, type Moments } from '../../features/normalise.js';
import type { ShapedUtterance } from '../../features/passes.js';
import { planFeatures, type FeaturePlan } from '../../features/plan.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { finishBlock } from '../../features/shaper.js';
import type { ItemWriter } from '../../store/shards/shard-writer.js';
import type { StoreReference } from '../../store/store-reference.js';
import { writeShard, type ShardJob } from '../../store/shards/write-shard.js';
import { audioLoader } from './read-items.js';
import {
  augmentedCopy,
  locateFault,
  momentsOf,
  MOST_AUGMENTED_SAMPLES,
  shapeAudio,
  shapeOriginal,
  tallyReading,
} from './shape-items.js';
import { stretchMask, suppliedMask } from './speech-masks.js';
import { tallyRate } from './tallies.js';

export interface ExtractionItem {
  readonly id: string;
  /** Its place in the input's `utterances`. */
  readonly utterance: number;
  /** 0 for the recording itself, and from 1 for augmented copies. */
  readonly copy: number;
  /** Those of its speaker or corpus. */
  readonly moments?: Moments;
}

export interface ExtractionInput {
  readonly settings: FeatureSettings;
  readonly utterances: readonly Utterance[];
  readonly items: readonly ExtractionItem[];
  readonly masks?: StoreReference;
  readonly augment?: { readonly settings: readonly AugmentSettings[]; readonly seed: number };
  /** Writes each item's moments in place of its features. */
  readonly momentsOnly: boolean;
}

async function writeFeatures(
  writer: ItemWriter,
  plan: FeaturePlan,
  shaped: ShapedUtterance,
  given?: Moments,
): Promise<void> {
  const { settings, framing } = plan;
  const moments = settings.normalise === 'utterance' ? await momentsOf(plan, shaped) : given;
  let frames = 0;
  for await (const block of shaped.blocks()) {
    frames += block.features.rows;
    const { features, linear, speech } = finishBlock(block, settings, moments);
    writer.append('features', features);
    if (linear) writer.append('linear', linear);
    if (speech) writer.append('speech', { rows: speech.length, cols: 1, data: speech });
  }
  const { speech, bandwidth } = shaped.survey ?? {};
  if (bandwidth !== undefined)
    writer.append('bandwidth', { rows: 1, cols: 1, data: Float32Array.of(bandwidth) });
  if (speech) writer.tally('speechFrames', countSet(speech));
  if (speech && !speech.includes(1)) writer.tally('withoutSpeech', 1);
  if (settings.sampleRate === null) writer.setCell(RATE_COLUMN, String(framing.sampleRate));
  writer.tally('frames', frames);
  tallyRate(writer, framing.sampleRate);
}

function itemFiller(input: ExtractionInput): (item: ExtractionItem, writer: ItemWriter) => Promise<void> {
  const { utterances, masks, augment } = input;
  const settings = Object.freeze(input.settings); // so that its plan is found at once
  const load = audioLoader(utterances, settings.sampleRate, {
    mostSamples: augment && MOST_AUGMENTED_SAMPLES,
  });
  let lastSound = -1;

  return async (item, writer) => {
    const { id } = utterances[item.utterance];
    const audio = await load(item.utterance);
    const plan = planFeatures(settings, audio.sampleRate);
    const mask = masks && suppliedMask(masks, id);

    async function shapeItem(): Promise<ShapedUtterance> {
      // A bad recording has no copies, whether or not this task was given the original too.
      const original =
        item.copy === 0 || lastSound !== item.utterance
          ? await shapeOriginal(plan, audio, id, mask)
          : undefined;
      lastSound = item.utterance;
      if (!augment || item.copy === 0) return original as ShapedUtterance;
      const copy = await augmentedCopy(audio, augment, id, item.copy);
      const stretched = mask && stretchMask(mask, frameCount(plan.framing, copy.channels[0].length));
      return shapeAudio(plan, copy, item.id, stretched);
    }

    const shaped = await shapeItem();
    if (input.momentsOnly) writer.append('moments', momentsToRow(await momentsOf(plan, shaped)));
    else await writeFeatures(writer, plan, shaped, item.moments);
    if (item.copy === 0) tallyReading(writer, utterances[item.utterance], audio);
  };
}

export const extractionTask = defineTask(
  import.meta.url,
  'extractionTask',
  (job: ShardJob<ExtractionInput>) => {
    const { items, utterances } = job.input;
    const fill = itemFiller(job.input);
    return writeShard(job, (position, writer) =>
      fill(items[position], writer).catch((error: unknown) => {
        throw locateFault(utterances[items[position].utterance], error);
      }),
    );
  },
);
