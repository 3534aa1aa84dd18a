// Running the user's ffmpeg, and telling what its complaints mean.
import { SonorantError } from '../../../core/errors.js';
import { platform } from '../../../core/platform.js';
import { peek, salvageable, tagAt, unsupported, type AudioSource } from '../../decoder.js';

/** What the file's own header says, where we can read it. */
export interface Expected {
  readonly format: string;
  readonly length?: number;
  /** Whether its audio goes on to the end of the file, whatever size it states. */
  readonly isStreamed?: boolean;
  /** Whether it stops within a packet, as a recording in progress does. */
  readonly isUnfinished?: boolean;
  /** Why it may be incomplete. */
  readonly doubt?: string;
}

/** ffmpeg can report damage and still exit with 0, so any message but the one about a pipe's size is an error. */
const PIPE_COMPLAINT = /^.*Inner protocol failed to seekback.*\r?\n/gm;
const END_COMPLAINT = /^.*(Inner protocol failed|File ended prematurely|partial file).*\r?\n/gm;
/** AMR has no checksums, so its decoders object only to kinds of frame that they lack: those for pauses. */
const LACKS = /\[amr[nw]b @|not (yet )?implemented|patches welcome|Decoder .*not found|no decoder found/i;
const ALL_BUT_LACKS = new RegExp(`^(?!.*(${LACKS.source})).*\\n`, 'gim');

const NO_FFMPEG = {
  problem: 'The file is not audio, or is in a format that needs ffmpeg, which is not available.',
  remedy: 'Convert it to WAV or FLAC, or in Node put ffmpeg on PATH.',
};

/** The first audio stream in Sun's AU format, whose header is simple and needs no length. */
function runFfmpeg(
  source: AudioSource,
  options: readonly string[],
  harmless: RegExp,
): AsyncIterable<Uint8Array> {
  const { runProgram } = platform();
  if (!runProgram) throw new SonorantError('unsupported', NO_FFMPEG);
  // Only the file itself may be opened, whatever addresses it holds.
  const input = source.path
    ? ['-protocol_whitelist', 'file', '-i', `file:${source.path}`]
    : ['-protocol_whitelist', 'cache,pipe', '-read_ahead_limit', '-1', '-i', 'cache:pipe:0'];
  const output = ['-map', '0:a:0?', '-vn', '-map_metadata', '-1', '-c:a', 'pcm_f32be', '-f', 'au', 'pipe:1'];
  const bytes = source.path ? undefined : source.read(0, source.size);
  const args = ['-nostdin', '-v', 'repeat+error', ...options, ...input, ...output];
  return runProgram('ffmpeg', args, bytes, { harmless });
}

const complaintOf = ({ problem }: SonorantError): string => problem.replace(/\[.*? @ \w+\] |\.$/g, '');

/** A strict run may stop without saying why, so a lenient one tells what ffmpeg lacks from what is damaged. */
async function explain(
  source: AudioSource,
  cause: SonorantError,
  hasOutput: boolean,
): Promise<SonorantError> {
  if (cause.code !== 'bad-file')
    return new SonorantError('unsupported', { where: source.name, ...NO_FFMPEG });
  try {
    for await (const unused of runFfmpeg(source, [], ALL_BUT_LACKS)) void unused;
  } catch (error) {
    if (!(error instanceof SonorantError)) throw error;
    const isAmr =
      /amr[nw]b @/.test(error.problem) || /^#!AMR|^....ftyp3g/s.test(tagAt(peek(source, 0, 12), 0, 12));
    if (isAmr && LACKS.test(error.problem)) {
      const remedy =
        'Convert it with `sox FILE.amr out.wav`, after `ffmpeg -i FILE -c copy FILE.amr` if it is 3GP or MP4.';
      return unsupported(source, 'The file is AMR with silence frames, which ffmpeg would drop.', remedy);
    }
    if (LACKS.test(error.problem)) {
      const remedy = 'Convert it to WAV or FLAC with sox or with the program that made it, or update ffmpeg.';
      return unsupported(source, `This ffmpeg cannot decode the file (${complaintOf(error)}).`, remedy);
    }
  }
  if (hasOutput) return salvageable(source, `The file is damaged (${complaintOf(cause)}).`);
  return new SonorantError('bad-file', {
    where: source.name,
    problem: `The file is damaged or is not audio (${complaintOf(cause)}).`,
    remedy: 'Replace the file.',
    reason: 'not-audio',
  });
}

export async function* auBytes(
  source: AudioSource,
  { isStreamed, isUnfinished }: Expected,
): AsyncGenerator<Uint8Array> {
  const options = [
    // ffmpeg calls a last packet corrupt if it is shorter than it asked for.
    ...(source.salvage || isStreamed ? [] : ['-xerror']),
    ...(isUnfinished ? ['-fflags', '+discardcorrupt'] : []),
    ...['-err_detect', source.salvage ? 'crccheck' : 'crccheck+explode'],
  ];
  let hasOutput = false;
  try {
    for await (const bytes of runFfmpeg(source, options, isUnfinished ? END_COMPLAINT : PIPE_COMPLAINT)) {
      hasOutput = true;
      yield bytes;
    }
  } catch (error) {
    throw error instanceof SonorantError ? await explain(source, error, hasOutput) : error;
  }
}
