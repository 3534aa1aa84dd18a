// The tasks that run an encoder over utterances.
import { errorToPlain, SonorantError, type PlainError } from '../../core/errors.js';
import { defineTask, yieldToEvents, type Task } from '../../core/work/executor.js';
import type { Utterance } from '../../corpus/corpus.js';
import { openUtterance } from '../../corpus/utterance-audio.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { writeShard, type ShardJob, type ShardResult } from '../../store/shards/write-shard.js';
import type { EncodeOptions, Encoder } from '../encoders/encoder.js';
import type { NetworkEncoder } from '../encoders/network-encoder.js';
import type { Sound } from '../encoders/sound.js';
import { networkOf, type Recogniser } from '../recogniser-model.js';
import { checkOneVoice, embeddingOf } from '../recogniser/enroll.js';
import { hasSeveralVoices, type Heard } from '../recogniser/heard.js';
import { hearSound, openEncoder, withReader } from '../recogniser/listener.js';

export interface EncodeInput {
  readonly recogniser: Recogniser;
  readonly utterances: readonly Utterance[];
  readonly forms: EncodeOptions;
  readonly gpu?: Gpu;
}

/** Loading a network takes far longer than a task, so each thread keeps the last one. */
let loaded: { readonly key: string; readonly encoder: Promise<Encoder> } | undefined;

export function encoderOf(recogniser: Recogniser, gpu: Gpu | undefined): Promise<Encoder> {
  const network = networkOf(recogniser);
  const { id, segmenter } = recogniser;
  const open = (): Promise<Encoder> => openEncoder(recogniser, { device: gpu });
  if (!network && !segmenter) return open();
  const key = JSON.stringify([network ? [network.sha256, network.features] : id, segmenter?.sha256, gpu]);
  if (loaded?.key !== key) loaded = { key, encoder: open() };
  return loaded.encoder;
}

async function withUtterance<Result>(
  recogniser: Recogniser,
  utterance: Utterance,
  use: (sound: Sound) => Promise<Result>,
): Promise<Result> {
  // An utterance that names its channel has no other.
  const channel = utterance.channel === undefined ? undefined : 'mix';
  return withReader(recogniser, await openUtterance(utterance), utterance.where, { channel }, use);
}

/** Each utterance's evidence, without its frames, or what is wrong with it. */
export const hearTask: Task<EncodeInput, (Heard | { readonly error: PlainError })[]> = defineTask(
  import.meta.url,
  'hearTask',
  async ({ recogniser, utterances, forms, gpu }) => {
    const encoder = await encoderOf(recogniser, gpu);
    const results = [];
    for (const utterance of utterances) {
      await yieldToEvents();
      try {
        const heard = checkOneVoice(
          await withUtterance(recogniser, utterance, (sound) => hearSound(recogniser, encoder, sound, forms)),
        );
        results.push({
          ...heard,
          statistics: heard.statistics?.map(({ zeroth, first }) => ({ zeroth, first })),
        });
      } catch (error) {
        if (!(error instanceof SonorantError)) throw error;
        results.push({ error: errorToPlain(error) });
      }
    }
    return results;
  },
);

/** The columns of the array `facts`. */
export const FACTS = ['speechSeconds', 'bandwidth', 'hasSeveralVoices'] as const;

/** Writes a network's evidence: the arrays `full`, `narrow` and `facts`. */
export const evidenceShard: Task<ShardJob<EncodeInput>, ShardResult> = defineTask(
  import.meta.url,
  'evidenceShard',
  async (job) => {
    const { recogniser, utterances, forms, gpu } = job.input;
    const encoder = await encoderOf(recogniser, gpu);
    return writeShard(job, (position, item) =>
      withUtterance(recogniser, utterances[position], async (sound) => {
        const { speechSeconds, bandwidth, embeddings = {} } = await encoder.encode(sound, forms);
        for (const band of ['full', 'narrow'] as const)
          if (embeddings[band]) item.append(band, embeddings[band]);
        const data = Float32Array.of(speechSeconds, bandwidth, Number(hasSeveralVoices(sound)));
        item.append('facts', { rows: 1, cols: FACTS.length, data });
        for (const { code } of sound.cautions) item.tally(code, 1);
      }),
    );
  },
);

/** Writes a vector for each utterance, as the array `features`. */
export const embeddingShard: Task<
  ShardJob<Omit<EncodeInput, 'forms'> & { readonly speechOnly: boolean }>,
  ShardResult
> = defineTask(import.meta.url, 'embeddingShard', async (job) => {
  const { recogniser, utterances, speechOnly, gpu } = job.input;
  const encoder = await encoderOf(recogniser, gpu);
  return writeShard(job, (position, item) =>
    withUtterance(recogniser, utterances[position], async (sound) => {
      const data =
        networkOf(recogniser) && !speechOnly
          ? await (encoder as NetworkEncoder).embedAll(sound)
          : embeddingOf(recogniser, await hearSound(recogniser, encoder, sound, {}));
      item.append('features', { rows: 1, cols: data.length, data });
      for (const { code } of sound.cautions) item.tally(code, 1);
    }),
  );
});
