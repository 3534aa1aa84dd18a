import { joinChunks, type Audio } from '../../audio/audio.js';
import type { AugmentSettings } from '../../audio/augment.js';
import { locatedAt, SonorantError } from '../../core/errors.js';
import { defineTask } from '../../core/work/executor.js';
import { keyedRandom } from '../../core/random.js';
import { formatDuration } from '../../core/text/text.js';
import type { Utterance } from '../../corpus/corpus.js';
import { locatedAtUtterance, secondsCut } from '../../corpus/utterance-audio.js';
import { RATE_COLUMN } from '../store-timing.js';
import { countSet } from '../../features/frame-blocks.js';
import { frameCount } from '../../features/spectra/framing.js';
import { addFrames, momentsToRow, zeroMoments, type Moments } from '../../features/normalise.js';
import { shapeChunks, shapeSamples, type ShapedUtterance } from '../../features/passes.js';
import { planFeatures, type FeaturePlan } from '../../features/plan.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { dimensionsOf, finishBlock } from '../../features/shaper.js';
import type { ItemWriter } from '../../store/shards/shard-writer.js';
import type { StoreReference } from '../../store/store-reference.js';
import { writeShard, type ShardJob } from '../../store/shards/write-shard.js';
import { audioLoader, type LongAudio } from './read-items.js';
import { stretchMask, suppliedMask } from './speech-masks.js';
import { tallyRate } from './tallies.js';

/** Effects need a whole utterance in memory. */
const MOST_AUGMENTED_SAMPLES = 1 << 25;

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

async function shape(
  plan: FeaturePlan,
  audio: Audio | LongAudio,
  id: string,
  speech?: ArrayLike<number>,
): Promise<ShapedUtterance> {
  if ('read' in audio) return shapeChunks(plan, audio.read, { id, speech });
  const { survey, block } = shapeSamples(plan, audio.channels[0], { id, speech });
  return { survey, blocks: () => [block] };
}

async function wholeAudio({ sampleRate, read }: LongAudio): Promise<Audio> {
  const chunks: Float32Array[][] = [];
  let length = 0;
  for await (const chunk of read()) {
    chunks.push([chunk]);
    if ((length += chunk.length) <= MOST_AUGMENTED_SAMPLES) continue;
    throw new SonorantError('limit', {
      problem: `It is longer than ${formatDuration(MOST_AUGMENTED_SAMPLES / sampleRate)}, the most that can be augmented.`,
      remedy: 'Divide it into segments with start and end columns.',
    });
  }
  return { sampleRate, channels: joinChunks(chunks) };
}

/** Over the speech frames, or over all frames if there is no speech. */
async function momentsOf(plan: FeaturePlan, shaped: ShapedUtterance): Promise<Moments> {
  const moments = zeroMoments(dimensionsOf(plan));
  const hasSpeech = shaped.survey?.speech?.includes(1);
  for await (const { features, speech } of shaped.blocks())
    addFrames(moments, features, hasSpeech ? speech : undefined);
  return moments;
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
  const load = audioLoader(utterances, settings.sampleRate);
  let lastSound = -1;

  return async (item, writer) => {
    const { id } = utterances[item.utterance];
    const audio = await load(item.utterance);
    const plan = planFeatures(settings, audio.sampleRate);
    const mask = masks && suppliedMask(masks, id);

    async function shapeOriginal(): Promise<ShapedUtterance> {
      const shaped = await shape(plan, audio, id, mask);
      if (!mask && shaped.survey?.speech?.includes(1) === false) {
        throw new SonorantError('bad-data', {
          problem: 'No speech was found: the recording is silent, or holds only a steady sound.',
          remedy: 'Remove it, or check the microphone.',
          reason: 'silence',
        });
      }
      lastSound = item.utterance;
      return shaped;
    }

    async function shapeCopy({
      settings: effects,
      seed,
    }: NonNullable<typeof augment>): Promise<ShapedUtterance> {
      // A bad recording has no copies, whether or not this task was given the original too.
      if (lastSound !== item.utterance) await shapeOriginal();
      const { augmentAudio } = await import('../../audio/augment.js');
      const whole = 'read' in audio ? await wholeAudio(audio) : audio;
      const copy = await augmentAudio(
        whole,
        effects[(item.copy - 1) % effects.length],
        keyedRandom(seed, 'augmented copy', id, item.copy),
      );
      return shape(
        plan,
        copy,
        item.id,
        mask && stretchMask(mask, frameCount(plan.framing, copy.channels[0].length)),
      );
    }

    const shaped = await (augment && item.copy > 0 ? shapeCopy(augment) : shapeOriginal());
    if (input.momentsOnly) writer.append('moments', momentsToRow(await momentsOf(plan, shaped)));
    else await writeFeatures(writer, plan, shaped, item.moments);
    const samples = 'read' in audio ? (audio.length ?? Infinity) : audio.channels[0].length;
    if (item.copy > 0) return;
    if (secondsCut(utterances[item.utterance], samples / audio.sampleRate) > 0) writer.tally('cut', 1);
    for (const { kind } of audio.warnings ?? []) writer.tally(kind, 1);
  };
}

/** Faults in reading name the row and the file already. Those in computing name neither. */
export function locateFault(utterance: Utterance, error: unknown): unknown {
  if (!(error instanceof SonorantError) || error.where) return error;
  return locatedAtUtterance(utterance, locatedAt(utterance.command ?? utterance.path, error));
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
