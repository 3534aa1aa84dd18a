// Every other format, through the user's ffmpeg.
import { concatBytes } from '../../../core/arrays/bytes.js';
import { checkLayout, damaged, type AudioSource, type Block, type Decoder } from '../../decoder.js';
import { AU_HEADER_BYTES, parseAuHeader } from '../au.js';
import { decodePcm, endingOf, type PcmEncoding } from '../pcm.js';
import { isStreamedCaf, isUnfinishedRecording } from './open-ended.js';
import { auBytes, type Expected } from './run-ffmpeg.js';

/** One run of ffmpeg, with its output's header read. */
interface Run extends PcmEncoding {
  readonly sampleRate: number;
  readonly output: AsyncGenerator<Uint8Array>;
  readonly unread: Uint8Array;
}

async function startRun(source: AudioSource, expected: Expected): Promise<Run> {
  const output = auBytes(source, expected);
  let bytes: Uint8Array = new Uint8Array(0);
  while (bytes.length < AU_HEADER_BYTES || bytes.length < parseAuHeader(bytes).offset) {
    const next = await output.next();
    if (next.done) throw damaged(source, 'The file holds no samples.');
    bytes = concatBytes([bytes, next.value]);
  }
  const { offset, sampleRate, channelCount } = parseAuHeader(bytes);
  return {
    sampleRate,
    channelCount,
    type: 'f32',
    littleEndian: false,
    output,
    unread: bytes.subarray(offset),
  };
}

async function* runBlocks(source: AudioSource, run: Run, expected: Expected): AsyncGenerator<Block> {
  const frameBytes = 4 * run.channelCount;
  let position = 0;
  try {
    for (let bytes = run.unread; ;) {
      const count = Math.floor(bytes.length / frameBytes);
      if (count > 0) yield decodePcm(source, bytes, run, position);
      position += count;
      const next = await run.output.next();
      if (next.done) break;
      bytes = concatBytes([bytes.subarray(count * frameBytes), next.value]);
    }
  } finally {
    await run.output.return(undefined);
  }
  yield* endingOf(source, position, expected.length ?? 0, expected.doubt);
}

function expectedOf(source: AudioSource): Expected {
  const isUnfinished = isUnfinishedRecording(source);
  const doubt = isUnfinished
    ? 'The file stops within a packet, as a recording in progress does, so it may be incomplete.'
    : undefined;
  return { format: 'ffmpeg', isStreamed: isStreamedCaf(source), isUnfinished, doubt };
}

export async function openWithFfmpeg(
  source: AudioSource,
  expected: Expected = expectedOf(source),
): Promise<Decoder> {
  // The run that told us the layout also serves the first read.
  let unused: Run | undefined = await startRun(source, expected);
  const { sampleRate, channelCount } = unused;
  const close = (): void => void unused?.output.return(undefined);
  try {
    checkLayout(source, sampleRate, channelCount);
  } catch (error) {
    close();
    throw error;
  }
  return {
    format: expected.format,
    sampleRate,
    channelCount,
    seekCost: Infinity,
    async *blocks() {
      const ready = unused;
      unused = undefined;
      yield* runBlocks(source, ready ?? (await startRun(source, expected)), expected);
    },
    close,
  };
}
