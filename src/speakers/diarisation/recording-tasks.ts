// The work on a recording's audio, in tasks of about a minute each.
import { joinChunks } from '../../audio/audio.js';
import { channelComparer } from '../../audio/channels/compare-channels.js';
import { openAudio, type AudioReader } from '../../audio/open-audio.js';
import { readRange } from '../../audio/read-audio.js';
import { describeWarning } from '../../audio/warnings.js';
import { errorToPlain, SonorantError, type PlainError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { defineTask, type Task } from '../../core/work/executor.js';
import type { Utterance } from '../../corpus/corpus.js';
import type { TimeSpan } from '../../corpus/turns/turn.js';
import { openUtterance } from '../../corpus/utterance-audio.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { cachedRecord } from '../../store/cache/record-cache.js';
import { encoderOf } from '../batch/encode-tasks.js';
import { segmenterOf } from '../batch/speech-masks.js';
import type { Caution } from '../cautions.js';
import { FRAME_SAMPLES, SEGMENTER_RATE, WINDOW_FRAMES, type SegmenterModel } from '../detectors/segmenter.js';
import type { EncodeOptions } from '../encoders/encoder.js';
import type { Recogniser } from '../recogniser-model.js';
import type { Heard } from '../recogniser/heard.js';
import { hearSound, type ReadingOptions } from '../recogniser/listener.js';
import type { PlacedPiece } from './label-pieces.js';
import { findPieces, soundFrom, type PieceModels } from './pieces.js';

/** A row of a corpus, or a file in memory. That stays on the calling thread, and is never closed. */
export type Source =
  Utterance | (ReadingOptions & Pick<Utterance, 'id' | 'where'> & { readonly file: ByteSource });

/** Models as plain data, for each thread to open, or already open on the calling one. */
export type Models =
  { readonly model: Recogniser; readonly detector?: SegmenterModel; readonly gpu?: Gpu } | PieceModels;

export interface Survey {
  readonly seconds: number;
  /** What to read: `all` where each party has a channel. */
  readonly channel: number | 'mix' | 'all';
  readonly cautions: readonly Caution[];
}

/** Frames of 10 ms in a block, and on each side of it for the segmenter to hear. */
const [BLOCK, CONTEXT] = [6000, 250];
const FRAME_RATE = SEGMENTER_RATE / FRAME_SAMPLES;

const framesOf = ({ seconds }: Survey): number => Math.floor(seconds * FRAME_RATE);

/** The last block takes what is left over, if that is less than a window. */
export function blockCount(survey: Survey): number {
  return Math.min(Math.max(Math.ceil((framesOf(survey) - WINDOW_FRAMES) / BLOCK), 1), framesOf(survey));
}

async function withSource<Result>(
  source: Source,
  use: (reader: AudioReader) => Promise<Result>,
): Promise<Result> {
  const reader = await ('file' in source
    ? openAudio(
        { ...source.file, read: (offset, length) => source.file.read(offset, length), close() {} },
        { salvage: source.salvage },
      )
    : openUtterance(source));
  return use(reader).finally(() => reader.close());
}

async function opened(models: Models): Promise<PieceModels> {
  if ('encoder' in models) return models;
  const { model, detector, gpu } = models;
  const encoder = await encoderOf(model, gpu);
  return { model, encoder, segmenter: detector && (await segmenterOf(detector, gpu)), placement: { gpu } };
}

async function survey(reader: AudioReader, { where, channel: chosen }: Source): Promise<Survey> {
  const comparer = channelComparer(reader.sampleRate, chosen === undefined ? reader.channelCount : 1);
  let samples = 0;
  for await (const chunk of reader.chunks({ channel: chosen })) {
    comparer.add(chunk);
    samples += chunk[0].length;
  }
  const relation = comparer.relation();
  const cautions = reader.warnings
    .filter(({ kind }) => kind === 'incomplete' || kind === 'salvaged')
    .map((fault): Caution => ({ code: 'incomplete-audio', message: describeWarning(where, fault) }));
  if (relation === 'cancel')
    cautions.push({
      code: 'channels-cancel',
      message: `The channels of ${where} cancel each other, so the first was used.`,
    });
  const found = ({ same: 'mix', cancel: 0, independent: 'all' } as const)[relation];
  return { seconds: samples / reader.sampleRate, channel: chosen ?? found, cautions };
}

/** Decodes a recording once, so that damage shows before the slow work starts. */
export const surveyTask: Task<Source, Survey | { readonly error: PlainError }> = defineTask(
  import.meta.url,
  'surveyTask',
  (source) =>
    withSource(source, (reader) => survey(reader, source)).catch((error: unknown) => {
      if (!(error instanceof SonorantError) || error.code === 'bad-option') throw error;
      return { error: errorToPlain(error) };
    }),
);

export interface BlockInput {
  readonly models: Models;
  readonly source: Source;
  readonly survey: Survey;
  readonly block: number;
  /** Where the result is kept, and all else that it depends on. */
  readonly cache?: { readonly folder: string; readonly key: unknown };
}

async function piecesOf({ models, source, survey: whole, block }: BlockInput): Promise<PlacedPiece[]> {
  const frames = framesOf(whole);
  const [from, to] = [block * BLOCK, block + 1 < blockCount(whole) ? (block + 1) * BLOCK : frames];
  const [first, last] = [Math.max(from - CONTEXT, 0), Math.min(to + CONTEXT, frames)];
  const range = {
    start: first / FRAME_RATE,
    end: last / FRAME_RATE,
    channel: whole.channel,
    sampleRate: SEGMENTER_RATE,
  };
  const { channels } = await withSource(source, (reader) => readRange(reader, range));
  const pieces = await findPieces(await opened(models), channels, from - first, to - first);
  return pieces.map((piece) => ({ ...piece, block, start: piece.start + first, end: piece.end + first }));
}

export const blockTask: Task<BlockInput, { readonly pieces: PlacedPiece[]; readonly isReused: boolean }> =
  defineTask(import.meta.url, 'blockTask', async (input) => {
    const record =
      input.cache &&
      cachedRecord<PlacedPiece[]>(input.cache.folder, ['pieces', input.cache.key, input.block]);
    const kept = record?.load();
    const pieces = kept ?? (await piecesOf(input));
    if (!kept) record?.save(pieces);
    return { pieces, isReused: !!kept };
  });

export interface VoiceInput extends Pick<BlockInput, 'models' | 'source'> {
  readonly channel: number | 'mix';
  readonly spans: readonly TimeSpan[];
  readonly forms: EncodeOptions;
}

/** Some stretches of one voice, end to end, as `identify` would hear them. Null if they hold too little speech. */
export const voiceTask: Task<VoiceInput, Heard | null> = defineTask(
  import.meta.url,
  'voiceTask',
  async (input) => {
    const { source, channel, spans, forms } = input;
    if (spans.length === 0) return null;
    const { model, encoder } = await opened(input.models);
    const parts: (readonly Float32Array[])[] = [];
    await withSource(source, async (reader) => {
      for (const span of spans)
        parts.push((await readRange(reader, { ...span, channel, sampleRate: model.sampleRate })).channels);
    });
    return hearSound(model, encoder, soundFrom(joinChunks(parts)[0], source.where), forms).catch(
      (error: unknown) => {
        if (error instanceof SonorantError && error.reason === 'silence') return null;
        throw error;
      },
    );
  },
);
