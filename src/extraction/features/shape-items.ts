// From an item's audio to its features, for every task that extracts them.
import type { Audio } from '../../audio/audio.js';
import { locatedAt, SonorantError } from '../../core/errors.js';
import { keyedRandom } from '../../core/random.js';
import { formatDuration } from '../../core/text/text.js';
import type { Utterance } from '../../corpus/corpus.js';
import { locatedAtUtterance, secondsCut } from '../../corpus/utterance-audio.js';
import { addFrames, zeroMoments, type Moments } from '../../features/normalise.js';
import { shapeChunks, shapeSamples, type ShapedUtterance } from '../../features/passes.js';
import type { FeaturePlan } from '../../features/plan.js';
import { dimensionsOf } from '../../features/shaper.js';
import type { Survey } from '../../features/survey.js';
import type { ItemWriter } from '../../store/shards/shard-writer.js';
import type { ListedCopies } from './augmented-copies.js';
import type { HeldAudio, LongAudio } from './read-items.js';

/** Effects need a whole utterance in memory. */
export const MOST_AUGMENTED_SAMPLES = 1 << 25;

export async function shapeAudio(
  plan: FeaturePlan,
  audio: Audio | LongAudio,
  id: string,
  speech?: ArrayLike<number>,
): Promise<ShapedUtterance> {
  if ('read' in audio) return shapeChunks(plan, audio.read, { id, speech });
  const { survey, block } = shapeSamples(plan, audio.channels[0], { id, speech });
  return { survey, blocks: () => [block] };
}

/** A recording itself must hold speech, unless it has a mask. */
export function checkHasSpeech(survey: Survey | undefined, mask: unknown): void {
  if (mask || survey?.speech?.includes(1) !== false) return;
  throw new SonorantError('bad-data', {
    problem: 'No speech was found: the recording is silent, or holds only a steady sound.',
    remedy: 'Remove it, or check the microphone.',
    reason: 'silence',
  });
}

export async function shapeOriginal(
  ...[plan, audio, id, mask]: Parameters<typeof shapeAudio>
): Promise<ShapedUtterance> {
  const shaped = await shapeAudio(plan, audio, id, mask);
  checkHasSpeech(shaped.survey, mask);
  return shaped;
}

/** Copy number `copy`, from 1, of the utterance with this id. The loader must hold up to MOST_AUGMENTED_SAMPLES. */
export async function augmentedCopy(
  audio: Audio | LongAudio,
  { settings, seed }: Omit<ListedCopies, 'copies'>,
  id: string,
  copy: number,
): Promise<Audio> {
  if ('read' in audio) {
    throw new SonorantError('limit', {
      problem: `It is longer than ${formatDuration(MOST_AUGMENTED_SAMPLES / audio.sampleRate)}, the most that can be augmented.`,
      remedy: 'Divide it into segments with start and end columns.',
    });
  }
  const { augmentAudio } = await import('../../audio/augment.js');
  return augmentAudio(
    audio,
    settings[(copy - 1) % settings.length],
    keyedRandom(seed, 'augmented copy', id, copy),
  );
}

/** Over the speech frames, or over all frames if there is no speech. */
export async function momentsOf(plan: FeaturePlan, shaped: ShapedUtterance): Promise<Moments> {
  const moments = zeroMoments(dimensionsOf(plan));
  const hasSpeech = shaped.survey?.speech?.includes(1);
  for await (const { features, speech } of shaped.blocks())
    addFrames(moments, features, hasSpeech ? speech : undefined);
  return moments;
}

/** Counts what was amiss with audio that has been read to its end. */
export function tallyReading(writer: ItemWriter, utterance: Utterance, audio: HeldAudio | LongAudio): void {
  const samples = 'read' in audio ? (audio.length ?? Infinity) : audio.channels[0].length;
  if (secondsCut(utterance, samples / audio.sampleRate) > 0) writer.tally('cut', 1);
  for (const { kind } of audio.warnings ?? []) writer.tally(kind, 1);
}

/** Faults in reading name the row and the file already. Those in computing name neither. */
export function locateFault(utterance: Utterance, error: unknown): unknown {
  if (!(error instanceof SonorantError) || error.where) return error;
  return locatedAtUtterance(utterance, locatedAt(utterance.command ?? utterance.path, error));
}
