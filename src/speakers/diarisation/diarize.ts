// Diarisation, from whatever names the audio and the models.
import { encodeWav } from '../../audio/encode-wav.js';
import { memorySource, type ByteSource } from '../../core/io/files.js';
import type { HubOptions } from '../../core/io/hub-file.js';
import { files } from '../../core/platform.js';
import { inlineExecutor, markResumable } from '../../core/work/executor.js';
import { executorOf, workOf, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, type Corpus } from '../../corpus/corpus.js';
import { keysTask, utteranceKeys } from '../../corpus/utterance-key.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import { openNetwork } from '../../numeric/onnx/network.js';
import { claimCacheFolder } from '../../store/cache/cache-folder.js';
import type { SegmenterModel } from '../detectors/segmenter.js';
import { audioOf } from '../encoders/recording.js';
import { networkOf, type Recogniser } from '../recogniser-model.js';
import { checkCandidates } from '../recogniser/decide.js';
import {
  checkTakesAudio,
  openEncoder,
  type ReadingOptions,
  type RecordingInput,
  type SuppliedEmbedding,
} from '../recogniser/listener.js';
import type { OpenRecogniserOptions } from '../recogniser/options.js';
import { resolveDetector } from '../recogniser/resolve-detector.js';
import {
  BROWSER_MODELS,
  resolveModel,
  type BuiltInModels,
  type ModelSource,
} from '../recogniser/resolve-model.js';
import { countRangeOf, type CountOptions } from './cluster-voices.js';
import { diarizeSources, type Diarization, type Job } from './diarize-sources.js';
import type { NamingOptions } from './name-voices.js';
import type { Source } from './recording-tasks.js';

/** A corpus, or one recording: its path, its file's bytes, or audio in memory. */
export type DiarizeInput = Corpus | Exclude<RecordingInput, SuppliedEmbedding>;

export interface DiarizeOptions
  extends
    CountOptions,
    NamingOptions,
    ReadingOptions,
    WorkOptions,
    HubOptions,
    Pick<OpenRecogniserOptions, 'runtime' | 'detector'> {
  /** What tells voices apart: `neural` by default. The default `detector` is neural with a network, and else energy. */
  readonly model?: ModelSource;
  /** A folder that keeps the work on files, so that a stopped job resumes, and another count or list of people is quick. */
  readonly cache?: string;
  /** Leaves out the bad files of a corpus, instead of failing. */
  readonly skipBad?: boolean;
}

/** Change it when the same audio and models would give other pieces. */
const PIECES_VERSION = 4;

export async function modelsOf(
  builtIn: BuiltInModels,
  options: DiarizeOptions,
): Promise<{ model: Recogniser; detector?: SegmenterModel }> {
  const { segmenter, ...model } = await resolveModel(options.model ?? 'neural', builtIn, options);
  checkTakesAudio(model);
  if (options.speakers) checkCandidates(model, options.speakers, options);
  if (segmenter && options.detector === undefined) return { model, detector: segmenter };
  return {
    model,
    detector: await resolveDetector(
      options.detector ?? (networkOf(model) ? 'neural' : 'energy'),
      builtIn,
      options,
    ),
  };
}

async function fileOf(input: Exclude<DiarizeInput, Corpus | string>, name: string): Promise<ByteSource> {
  const bytes = input instanceof Blob ? await input.arrayBuffer() : input;
  if (bytes instanceof ArrayBuffer) return memorySource(new Uint8Array(bytes), name);
  if (bytes instanceof Uint8Array) return memorySource(bytes, name);
  return 'read' in bytes
    ? bytes
    : memorySource(encodeWav(audioOf(bytes, name), { encoding: 'float32' }), name);
}

/** A lone recording's id is the stem of its name. */
export async function loneSource(
  input: Exclude<DiarizeInput, Corpus>,
  { channel, salvage }: ReadingOptions,
): Promise<Source> {
  const name = typeof input === 'string' ? input : (input as { name?: string }).name;
  const named = {
    id: name?.replace(/^.*[\\/]/, '').replace(/(?<=.)\.\w+$/, '') || 'recording',
    where: name ?? 'The recording',
    channel,
    salvage,
  };
  return typeof input === 'string'
    ? { ...named, path: files().path.resolve(input) }
    : { ...named, file: await fileOf(input, named.where) };
}

export async function diarizeWith(
  builtIn: BuiltInModels,
  input: DiarizeInput,
  options: DiarizeOptions,
): Promise<Diarization> {
  countRangeOf(options);
  const gpu = await resolveDevice(options);
  const { model, detector } = await modelsOf(builtIn, options);
  const { runtime, cache, salvage } = options;
  const isCorpus = typeof input === 'object' && 'table' in input;
  const channel = (isCorpus ? input.channel : undefined) ?? options.channel;
  const sources: Source[] = isCorpus
    ? Array.from({ length: input.table.length }, (_, row) =>
        utteranceAt({ ...input, channel, salvage: input.salvage ?? salvage }, row),
      )
    : [await loneSource(input, options)];
  const utterances = sources.filter((source) => 'path' in source);

  const closers: (() => unknown)[] = [];
  try {
    let jobs = sources.map((source): Job => ({ source }));
    if (cache !== undefined && utterances.length > 0) {
      closers.push(claimCacheFolder(cache));
      markResumable(options.signal);
      const keys = isCorpus
        ? await utteranceKeys(input, workOf(options))
        : await executorOf(options).run(keysTask, utterances, options.signal);
      const folder = files().path.resolve(cache);
      jobs = utterances.map((source, i) => ({
        source,
        cache: {
          folder,
          key: [PIECES_VERSION, model.id, detector?.sha256, keys[i], source.channel, source.salvage, gpu],
        },
      }));
    }
    if (!runtime && utterances.length === sources.length)
      return await diarizeSources(executorOf(options).share({ model, detector, gpu }), jobs, {
        ...options,
        channel,
      });

    // Neither a runtime nor audio in memory goes to other threads.
    const encoder = await openEncoder(model, { runtime, device: gpu });
    closers.push(() => encoder.close());
    const placement = { runtime, gpu };
    const segmenter = detector && (await openNetwork(detector.bytes, 'the detector', placement));
    closers.push(() => segmenter?.close());
    return await diarizeSources({ model, encoder, segmenter, placement }, jobs, {
      ...options,
      channel,
      executor: inlineExecutor,
    });
  } finally {
    for (const close of closers) await close();
  }
}

/**
 * Finds who spoke when, in one recording or in each of a corpus. In a browser, the neural models are downloaded into
 * the page's cache.
 *
 * @example
 * ```ts
 * import { diarize } from 'sonorant/speakers';
 *
 * const { turns } = await diarize('call.wav', { model: 'starter', maxCount: 2 });
 * for (const { speaker, start, end } of turns) console.log(speaker, start, end);
 * ```
 */
export function diarize(input: DiarizeInput, options: DiarizeOptions = {}): Promise<Diarization> {
  return diarizeWith(BROWSER_MODELS, input, options);
}
