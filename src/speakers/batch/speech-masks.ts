// A store of the neural detector's masks, which feature extraction takes in place of its own.
import { defineTask, type Task } from '../../core/work/executor.js';
import { executorOf, workOf, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, type Corpus, type Utterance } from '../../corpus/corpus.js';
import { openUtterance } from '../../corpus/utterance-audio.js';
import { utteranceKeys } from '../../corpus/utterance-key.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { frameTiming } from '../../features/spectra/framing.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import { openNetwork, type Network } from '../../numeric/onnx/network.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { sum } from '../../numeric/vectors.js';
import { buildStore, type BuiltStore } from '../../store/build-store.js';
import { writeShard, type ShardJob, type ShardResult } from '../../store/shards/write-shard.js';
import type { SegmenterModel } from '../detectors/segmenter.js';
import { detectSpeech, frameMask } from '../encoders/detected-speech.js';
import { checkSpeech } from '../encoders/encoder.js';
import { readSound } from '../encoders/sound.js';

interface MaskRecipe {
  readonly segmenter: SegmenterModel;
  readonly settings: FeatureSettings;
  /** Makes an utterance with almost no speech a bad one. */
  readonly needsSpeech: boolean;
}

export const MASK_STAGE = 'Finding speech';
const UTTERANCES_A_SHARD = 24;

/** Each thread keeps the last one that it loaded. */
let loaded: { readonly key: string; readonly network: Promise<Network> } | undefined;

export function segmenterOf({ bytes, sha256 }: SegmenterModel, gpu: Gpu | undefined): Promise<Network> {
  const key = `${sha256} ${gpu}`;
  if (loaded?.key !== key) loaded = { key, network: openNetwork(bytes, 'the detector', { gpu }) };
  return loaded.network;
}

export const maskShard: Task<
  ShardJob<MaskRecipe & { readonly utterances: readonly Utterance[]; readonly gpu?: Gpu }>,
  ShardResult
> = defineTask(import.meta.url, 'maskShard', async (job) => {
  const { segmenter, settings, needsSpeech, utterances, gpu } = job.input;
  const network = await segmenterOf(segmenter, gpu);
  return writeShard(job, async (position, item) => {
    const { where } = utterances[position];
    const reader = await openUtterance(utterances[position]);
    try {
      const sampleRate = settings.sampleRate ?? reader.sampleRate;
      const sound = await readSound(reader, sampleRate, where, {});
      const data = await frameMask(sound, await detectSpeech(network, sound, sampleRate), settings);
      if (needsSpeech) checkSpeech(sum(data) * frameTiming(settings, sampleRate).frameShift, where);
      item.append('speech', { rows: data.length, cols: 1, data });
    } finally {
      reader.close();
    }
  });
});

/** Writes the array `speech`, with a value for each frame that the settings give. */
export async function storeSpeechMasks(
  corpus: Corpus,
  out: string,
  recipe: MaskRecipe,
  options: WorkOptions & { readonly skipBad?: boolean },
): Promise<BuiltStore> {
  const gpu = await resolveDevice(options);
  const keys = await utteranceKeys(corpus, options);
  const shared = executorOf(options).share(recipe);
  return buildStore(
    out,
    {
      stage: MASK_STAGE,
      table: corpus.table,
      arrays: [{ name: 'speech', dtype: 'uint8', rowShape: [1] }],
      provenance: {
        kind: 'speech-masks',
        ...recipe,
        segmenter: recipe.segmenter.sha256,
        ...(gpu && { gpu }),
      },
      keyOf: (row) => keys[row],
      costOf: () => 1 / UTTERANCES_A_SHARD,
      task: maskShard,
      inputFor: (rows) => ({ ...shared, gpu, utterances: rows.map((row) => utteranceAt(corpus, row)) }),
      skipBad: options.skipBad,
    },
    workOf(options),
  );
}
