import type { Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { throwIfCancelled } from '../../../core/work/executor.js';
import { withRecordings } from '../../../node/gallery/open-gallery.js';
import type { Identification } from '../../../speakers/recogniser/decide.js';
import { reportFailure } from '../../failure.js';
import {
  addDecisionFlags,
  backgroundOf,
  describeThreshold,
  rateOf,
  scoreName,
  UNSURE_TEXTS,
  type DecisionFlags,
} from '../../flags/decision-flags.js';
import { addExamples, jsonFlag, wholeNumber } from '../../flags/flags.js';
import { addEncoderFlags, detectorFlag, modelFlag, recogniserOf } from '../../flags/recogniser-flags.js';
import {
  addRecordingFlags,
  checkOneInput,
  recordingAt,
  recordingName,
  reportWarnings,
  withOpen,
  type RecordingFlags,
} from '../../flags/recording-flags.js';
import { galleryOf, speakersFlag, type SpeakerFlags } from '../../flags/speaker-flags.js';
import { withWork } from '../../flags/work-flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import { addLiveFlags, runLive, type LiveFlags } from './live.js';

interface Flags extends SpeakerFlags, DecisionFlags, RecordingFlags, LiveFlags, JsonFlag {
  readonly top: number;
}

interface Failure {
  readonly error: string;
  readonly errorCode: string;
  /** Such as `silence`. */
  readonly errorReason?: string;
}

type Outcome = { readonly file: string } & (Identification | Failure);

function answerOf({ speaker, reason }: Identification): string {
  return reason
    ? `Unsure: ${UNSURE_TEXTS[reason]}`
    : speaker === null
      ? 'Nobody enrolled is like enough.'
      : `This is ${speaker}.`;
}

function rowOf(outcome: Outcome): string[] {
  if ('error' in outcome) return [outcome.file, 'failed'];
  const { file, speaker, reason, ranking } = outcome;
  return [
    file,
    speaker ?? (reason ? `unsure (${reason})` : 'nobody'),
    `${ranking[0].score.toFixed(2)} for ${ranking[0].speaker}`,
  ];
}

async function run(paths: readonly string[], flags: Flags): Promise<void> {
  if (flags.live) return void (await runLive(paths, flags));
  const { falseAcceptRate, threshold, channel, salvage } = flags;
  const outcomes: Outcome[] = [];
  checkOneInput(paths);
  const model = await withWork({ device: flags.device }, async (work) => {
    const model = await recogniserOf(flags, work);
    const opened = await galleryOf(flags, model);
    await opened.testForms();
    const options = {
      falseAcceptRate,
      threshold,
      channel,
      salvage,
      top: flags.top,
      others: await backgroundOf(flags, model, work),
    };
    await withOpen(model, work, async (recogniser) => {
      const gallery = withRecordings(opened, recogniser);
      for (const file of paths) {
        throwIfCancelled(work.signal);
        try {
          const result = await gallery.identify(await recordingAt(file, flags), options);
          reportWarnings(result, work);
          outcomes.push({ file, ...result });
        } catch (error) {
          if (paths.length === 1 || !(error instanceof SonorantError)) throw error;
          // One bad file costs the others nothing, even if it only lacks the channel that was asked for.
          if (error.code === 'bad-option' && error.where !== recordingName(file)) throw error;
          reportFailure(error);
          outcomes.push({ file, error: error.message, errorCode: error.code, errorReason: error.reason });
        }
      }
    });
    return model;
  });
  if (paths.length > 1)
    return printResult(flags, { results: outcomes, falseAcceptRate: rateOf(flags) }, () =>
      alignColumns(outcomes.map(rowOf)),
    );
  const result = outcomes[0] as Identification;
  printResult(flags, { ...result, falseAcceptRate: rateOf(flags) }, () => [
    answerOf(result),
    ...alignColumns(
      result.ranking.map(({ speaker, score }) => [`  ${speaker}`, score.toFixed(2).padStart(7)]),
    ),
    `Scores are ${scoreName(model)}s, and ${describeThreshold(result, flags)}.`,
  ]);
}

export function define(command: Command): void {
  command
    .argument('<audio...>', 'one or more recordings, or - for standard input')
    .addOption(modelFlag())
    .addOption(detectorFlag())
    .addOption(speakersFlag());
  addDecisionFlags(command)
    .option('--top <n>', 'how many speakers to list', wholeNumber(1), 5)
    .addOption(jsonFlag())
    .action(run);
  addExamples(addLiveFlags(addRecordingFlags(addEncoderFlags(command))), {
    'sonorant identify call.wav': 'Who of the enrolled speakers is this, if any?',
    'sonorant identify calls/*.wav --model neural --speakers team.safetensors':
      'A line for each of several recordings',
    'arecord -d 5 -r 16000 -f S16_LE -t raw | sonorant identify - --raw s16le --raw-rate 16000':
      'Five seconds from the microphone',
    'arecord -r 16000 -f S16_LE | sonorant identify - --live --follow':
      'Who is speaking now, for as long as it records',
  });
}
