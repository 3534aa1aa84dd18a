// A command's own recordings: files or standard input, with or without a header.
import { buffer } from 'node:stream/consumers';
import { Option, type Command } from 'commander';
import { SonorantError } from '../../core/errors.js';
import { memorySource, readAll } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { openRecogniser } from '../../node/open-recogniser.js';
import type { Warnings } from '../../speakers/cautions.js';
import { PCM_FORMATS, type PcmRecording } from '../../speakers/encoders/recording.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import type { ReadingOptions, RecordingInput } from '../../speakers/recogniser/listener.js';
import type { OpenRecogniser } from '../../speakers/workers/open-recogniser.js';
import { channelFlag, salvageFlag } from './corpus-flags.js';
import { wholeNumber } from './flags.js';

export interface RecordingFlags extends ReadingOptions {
  readonly raw?: PcmRecording['format'];
  readonly rawRate?: number;
  readonly rawChannels?: number;
}

/** Standard input cannot be read twice, so it is held in memory. */
const MOST_INPUT_BYTES = 1 << 30;

export function addRecordingFlags(command: Command): Command {
  const options = [
    channelFlag(),
    salvageFlag(),
    new Option('--raw <format>', 'the audio is bare samples, with no header').choices(PCM_FORMATS),
    new Option('--raw-rate <hertz>', 'their sample rate').argParser(wholeNumber(1)),
    new Option('--raw-channels <n>', 'their channels, interleaved (default: 1)').argParser(wholeNumber(1)),
  ];
  for (const option of options) command.addOption(option.helpGroup('Reading a recording:'));
  return command;
}

async function* boundedInput(): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MOST_INPUT_BYTES)
      throw new SonorantError('limit', {
        problem: 'Standard input holds more than 1 GB.',
        remedy: 'Save it as a file, and name that.',
      });
    yield chunk;
  }
}

export const recordingName = (path: string): string => (path === '-' ? 'standard input' : path);

export function checkOneInput(paths: readonly string[]): void {
  if (paths.indexOf('-') === paths.lastIndexOf('-')) return;
  throw new SonorantError('bad-option', {
    problem: 'Standard input is named twice, and can be read only once.',
    remedy: 'Name a file in place of one -.',
  });
}

export function checkRawFlags({ raw, rawRate, rawChannels }: RecordingFlags): void {
  if ((raw === undefined) !== (rawRate === undefined) || (rawChannels !== undefined && raw === undefined))
    throw new SonorantError('bad-option', {
      problem: 'Bare samples need both a format and a rate.',
      remedy: 'Give --raw and --raw-rate.',
    });
}

/** `-` is standard input. */
export async function recordingAt(path: string, flags: RecordingFlags): Promise<RecordingInput> {
  const { raw, rawRate, rawChannels } = flags;
  checkRawFlags(flags);
  if (path !== '-' && raw === undefined) return path;
  const name = recordingName(path);
  const samples = path === '-' ? await buffer(boundedInput()) : readAll(files().open(path));
  return rawRate === undefined
    ? memorySource(samples, name)
    : { name, samples, format: raw, sampleRate: rawRate, channelCount: rawChannels };
}

/** On the calling thread, since a worker takes longer to start than one recording does to score. */
export async function withOpen<Result>(
  model: Recogniser,
  { device }: WorkOptions,
  job: (recogniser: OpenRecogniser) => Promise<Result>,
): Promise<Result> {
  const recogniser = await openRecogniser(model, { threads: 0, device });
  try {
    return await job(recogniser);
  } finally {
    await recogniser.close();
  }
}

export function reportWarnings({ warnings, warningCodes }: Warnings, work: WorkOptions): void {
  warnings.forEach((message, i) => warn(work, message, warningCodes[i]));
}
