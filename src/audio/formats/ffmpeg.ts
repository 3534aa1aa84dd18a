// Every other format, through the user's ffmpeg.
import { concatBytes } from '../../core/arrays/bytes.js';
import { SonorantError } from '../../core/errors.js';
import { platform } from '../../core/platform.js';
import { checkLayout, cutShort, damaged, type AudioSource, type Block, type Decoder } from '../decoder.js';
import { AU_HEADER_BYTES, parseAuHeader } from './au.js';
import { decodePcm, type PcmEncoding } from './pcm.js';

/** What the file's own header says, where we can read it. */
export interface Expected {
  readonly format: string;
  readonly length?: number;
}

/** One run of ffmpeg, with its output's header read. */
interface Run extends PcmEncoding {
  readonly sampleRate: number;
  readonly output: AsyncGenerator<Uint8Array>;
  readonly unread: Uint8Array;
}

/** ffmpeg can report damage and still exit with 0, so any message but the one about a pipe's size is an error. */
const PIPE_COMPLAINT = /^.*Inner protocol failed to seekback.*\r?\n/gm;

function explain(where: string, cause?: SonorantError): SonorantError {
  if (cause?.code === 'bad-file') {
    const problem = `The file is damaged or is not audio (${cause.problem.replace(/\[.*? @ \w+\] |\.$/g, '')}).`;
    return new SonorantError('bad-file', { where, problem, remedy: 'Replace the file.', cause });
  }
  return new SonorantError('unsupported', {
    where,
    problem: 'The file is not audio, or is in a format that needs ffmpeg, which is not available.',
    remedy: 'Convert it to WAV or FLAC, or in Node put ffmpeg on PATH.',
  });
}

/** The first audio stream in Sun's AU format, whose header is simple and needs no length. */
async function* auBytes(source: AudioSource): AsyncGenerator<Uint8Array> {
  const { runProgram } = platform();
  if (!runProgram) throw explain(source.name);
  // Only the file itself may be opened, whatever addresses it holds.
  const input = source.path
    ? ['-protocol_whitelist', 'file', '-i', `file:${source.path}`]
    : ['-protocol_whitelist', 'cache,pipe', '-read_ahead_limit', '-1', '-i', 'cache:pipe:0'];
  const strictly = ['-nostdin', '-v', 'repeat+error', '-xerror', '-err_detect', 'crccheck+explode'];
  const output = ['-map', '0:a:0?', '-vn', '-map_metadata', '-1', '-c:a', 'pcm_f32be', '-f', 'au', 'pipe:1'];
  const bytes = source.path ? undefined : source.read(0, source.size);
  try {
    yield* runProgram('ffmpeg', [...strictly, ...input, ...output], bytes, { harmless: PIPE_COMPLAINT });
  } catch (error) {
    throw error instanceof SonorantError ? explain(source.name, error) : error;
  }
}

async function startRun(source: AudioSource): Promise<Run> {
  const output = auBytes(source);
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

async function* runBlocks(source: AudioSource, run: Run, expectedLength = 0): AsyncGenerator<Block> {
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
  if (position < expectedLength) throw cutShort(source, position, expectedLength);
}

export async function openWithFfmpeg(
  source: AudioSource,
  expected: Expected = { format: 'ffmpeg' },
): Promise<Decoder> {
  // The run that told us the layout also serves the first read.
  let unused: Run | undefined = await startRun(source);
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
    seeks: false,
    async *blocks() {
      const ready = unused;
      unused = undefined;
      yield* runBlocks(source, ready ?? (await startRun(source)), expected.length);
    },
    close,
  };
}
