// The query parameters that routes share, and the recordings that they describe.
import { z } from 'zod';
import { HIGHEST_SAMPLE_RATE, MOST_CHANNELS } from '../audio/audio.js';
import { memorySource } from '../core/io/files.js';
import { counted } from '../core/text/text.js';
import { PCM_FORMATS } from '../speakers/encoders/recording.js';
import { LEAST_SAMPLE_RATE } from '../speakers/live/live-input.js';
import type { DecisionOptions } from '../speakers/recogniser/decide.js';
import type { ListeningOptions } from '../speakers/recogniser/options.js';
import { refusal } from './refusals.js';
import type { AudioBody, RouteCall } from './route.js';

const LONGEST_NAME = 200;

/** `Number` alone would read an empty value as 0. */
const numberOf = (text: unknown): unknown =>
  typeof text === 'string' && text.trim() !== '' && !Number.isNaN(Number(text)) ? Number(text) : text;

export const numeric = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess(numberOf, schema);
export const flag = (meaning: string): z.ZodOptional<z.ZodType<boolean>> =>
  z.stringbool().optional().describe(meaning);

/** U+FFFD is what a name becomes if it was not sent as UTF-8. */
export const speakerName = z
  .string()
  .max(LONGEST_NAME)
  .refine((name) => name.trim() !== '' && !/[\p{Cc}\ufffd]/u.test(name), 'give printable text, in UTF-8');

export const top = numeric(z.int().min(1).max(1000))
  .optional()
  .describe('The length of the ranking. 5 by default.');

export const RAW = {
  format: z.enum(PCM_FORMATS).describe('The audio is bare samples of this kind, with no header.'),
  sampleRate: numeric(z.int().min(LEAST_SAMPLE_RATE).max(HIGHEST_SAMPLE_RATE)).describe(
    'Of bare samples, in hertz.',
  ),
  channelCount: numeric(z.int().min(1).max(MOST_CHANNELS))
    .optional()
    .describe('Of bare samples, interleaved. 1 by default.'),
  channel: numeric(z.union([z.int().min(0), z.literal('mix')]))
    .optional()
    .describe('One channel counted from 0, or their mean.'),
};

export const READING = {
  ...RAW,
  format: RAW.format.optional(),
  sampleRate: RAW.sampleRate.optional(),
  salvage: flag('Reads what is left of a damaged file.'),
};

export const DECIDING = {
  falseAcceptRate: numeric(z.number().gt(0).lt(1))
    .optional()
    .describe('How often a stranger may be accepted. 0.01 by default.'),
  threshold: numeric(z.number()).optional().describe('The least score to accept, at no promised rate.'),
};

export type Reading = z.infer<z.ZodObject<typeof READING>>;

/** The library would let `threshold` win, and the rate that was asked for would not hold. */
export function checkOneDemand({ threshold, falseAcceptRate }: DecisionOptions): void {
  if (threshold === undefined || falseAcceptRate === undefined) return;
  throw refusal('bad-option', undefined, '`threshold` is given with `falseAcceptRate`.', 'Give one of them.');
}

/** The options for the library: the query's, and the server's own. */
export function optionsOf<Query extends Reading>({
  query,
  others,
  limits,
  signal,
}: RouteCall<Query>): Query & ListeningOptions & DecisionOptions {
  return { ...query, others, maxSeconds: limits.maxSeconds, signal };
}

/** Always bytes, so nothing that a client sends is ever taken for a path. */
export function recordingsOf(
  files: readonly Uint8Array[],
  [least, most]: readonly [number, number],
  { format, sampleRate, channelCount }: Reading,
): AudioBody[] {
  if (files.length < least || files.length > most) {
    const problem = `The body holds ${counted(files.length, 'recording')}, and this route takes ${least}${most > least ? ' or more' : ''}.`;
    const remedy =
      least > 1 ? 'Send them as the files of a multipart form.' : "Send an audio file's bytes as the body.";
    throw refusal('bad-option', undefined, problem, remedy);
  }
  if ((format === undefined) !== (sampleRate === undefined) || (channelCount && !format))
    throw refusal(
      'bad-option',
      undefined,
      'Bare samples need both a format and a rate.',
      'Give `format` and `sampleRate`.',
    );
  return files.map((samples, i) => {
    const name = files.length > 1 ? `Recording ${i + 1}` : 'The recording';
    return sampleRate ? { name, samples, format, sampleRate, channelCount } : memorySource(samples, name);
  });
}
