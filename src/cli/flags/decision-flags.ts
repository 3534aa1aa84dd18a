// What the commands that decide have in common.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { formatPercent } from '../../core/text/percent.js';
import type { WorkOptions } from '../../core/work/work.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { readCorpus } from '../../corpus/read-corpus.js';
import { enrollBackground } from '../../speakers/batch/enroll-corpora.js';
import {
  DEFAULT_FALSE_ACCEPT_RATE,
  type ThresholdOptions,
  type UnsureReason,
  type Verdict,
} from '../../speakers/decisions/verdict.js';
import { SPEAKERS_FORMAT } from '../../speakers/gallery/log.js';
import type { Speaker } from '../../speakers/gallery/speaker.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import { files, withFile } from '../../core/platform.js';
import { recordFormatOf } from '../../store/records/record-file.js';
import { realNumber } from './flags.js';
import type { RecogniserFlags } from './recogniser-flags.js';
import { speakersOf } from './speaker-flags.js';

export interface DecisionFlags extends ThresholdOptions {
  readonly background?: string;
}

export function falseAcceptFlag(): Option {
  return new Option(
    '--false-accept-rate <rate>',
    'how often a stranger may be accepted, as 0.01 or 1% (default: 1%)',
  ).argParser((text) => {
    const rate = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
    if (rate > 0 && rate < 1) return rate;
    throw new InvalidArgumentError('Give a fraction between 0 and 1, or a percentage such as 1%.');
  });
}

export const backgroundFlag = (): Option =>
  new Option('--background <corpus>', 'other people on the same kind of audio, or a speakers file of them');

export function addDecisionFlags(command: Command): Command {
  return command
    .addOption(falseAcceptFlag())
    .addOption(
      new Option('--threshold <score>', 'accept from this score instead, at no promised rate')
        .argParser(realNumber)
        .conflicts('falseAcceptRate'),
    )
    .addOption(backgroundFlag());
}

export async function backgroundOf(
  flags: DecisionFlags & RecogniserFlags,
  recogniser: Recogniser,
  work: WorkOptions,
  reading: CorpusOptions = {},
): Promise<Speaker[]> {
  const { background } = flags;
  if (background === undefined) return [];
  const isSpeakers =
    files().stat(background)?.kind === 'file' &&
    withFile(background, recordFormatOf) === SPEAKERS_FORMAT.name;
  return isSpeakers
    ? speakersOf({ ...flags, speakers: background }, recogniser)
    : enrollBackground(recogniser, await readCorpus(background, { ...reading, ...work }), work);
}

/** The rate that was asked for, unless a threshold stands in its place. */
export function rateOf({
  falseAcceptRate = DEFAULT_FALSE_ACCEPT_RATE,
  threshold,
}: DecisionFlags): number | undefined {
  return threshold === undefined ? falseAcceptRate : undefined;
}

export const UNSURE_TEXTS: Readonly<Record<UnsureReason, string>> = {
  'too-little-speech': 'there is too little speech to tell. Record a few seconds.',
  'several-voices': 'the channels hold different voices. Choose one with --channel.',
  'unsupported-rate': 'no evidence reaches so low a false-accept rate. Ask for a higher one.',
  'no-basis':
    'this audio is unlike what the model knows, and nothing shows how strangers score on it. Add --background with other people on the same kind of audio, or use --model neural.',
  'near-threshold': 'the score falls just short. Try another recording.',
};

/** Such as: the threshold for 1% false accepts is 2.38 */
export function describeThreshold({ threshold }: Verdict, flags: DecisionFlags): string {
  const rate = rateOf(flags);
  return `the threshold${rate === undefined ? '' : ` for ${formatPercent(rate)} false accepts`} is ${threshold.toFixed(2)}`;
}

export const scoreName = ({ calibrations }: Recogniser): string =>
  calibrations.length > 0 ? 'log-likelihood ratio' : 'cosine';
