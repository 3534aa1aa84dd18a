import type { Command } from 'commander';
import { withRecordings } from '../../../node/gallery/open-gallery.js';
import {
  addDecisionFlags,
  backgroundOf,
  describeThreshold,
  rateOf,
  scoreName,
  UNSURE_TEXTS,
  type DecisionFlags,
} from '../../flags/decision-flags.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { addEncoderFlags, detectorFlag, modelFlag, recogniserOf } from '../../flags/recogniser-flags.js';
import {
  addRecordingFlags,
  recordingAt,
  reportWarnings,
  withOpen,
  type RecordingFlags,
} from '../../flags/recording-flags.js';
import { galleryOf, speakersFlag, withGalleryErrors, type SpeakerFlags } from '../../flags/speaker-flags.js';
import { withWork } from '../../flags/work-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addLiveFlags, runLive, type LiveFlags } from './live.js';

interface Flags extends SpeakerFlags, DecisionFlags, RecordingFlags, LiveFlags, JsonFlag {
  readonly speaker: string;
  readonly strict?: boolean;
}

const EXIT_NOT_ACCEPTED = 2;

async function run(path: string, flags: Flags): Promise<void> {
  const { falseAcceptRate, threshold, channel, salvage } = flags;
  const speaker = flags.speaker.normalize();
  if (flags.live) {
    const last = await runLive([path], { ...flags, speaker });
    if (flags.strict && last?.decision !== 'accept') process.exitCode = EXIT_NOT_ACCEPTED;
    return;
  }
  const { model, result } = await withWork({ device: flags.device }, async (work) => {
    const model = await recogniserOf(flags, work);
    const gallery = await galleryOf(flags, model);
    await withGalleryErrors(flags, () => gallery.testForms(speaker));
    const options = {
      falseAcceptRate,
      threshold,
      channel,
      salvage,
      others: await backgroundOf(flags, model, work),
    };
    const result = await withOpen(model, work, async (recogniser) =>
      withRecordings(gallery, recogniser).verify(speaker, await recordingAt(path, flags), options),
    );
    reportWarnings(result, work);
    return { model, result };
  });
  printResult(flags, { speaker, ...result, falseAcceptRate: rateOf(flags) }, () => [
    result.reason
      ? `Unsure: ${UNSURE_TEXTS[result.reason]}`
      : result.accepted
        ? `Accepted as ${speaker}.`
        : `Rejected: not like enough to ${speaker}.`,
    `The ${scoreName(model)} is ${result.score.toFixed(2)}, and ${describeThreshold(result, flags)}.`,
  ]);
  if (flags.strict && !result.accepted) process.exitCode = EXIT_NOT_ACCEPTED;
}

export function define(command: Command): void {
  command
    .argument('<audio>', 'the recording, or - for standard input')
    .requiredOption('--speaker <name>', 'who it claims to be')
    .addOption(modelFlag())
    .addOption(detectorFlag())
    .addOption(speakersFlag());
  addDecisionFlags(command)
    .option('--strict', `exit with status ${EXIT_NOT_ACCEPTED} unless the recording is accepted`)
    .addOption(jsonFlag())
    .action(run);
  addExamples(addLiveFlags(addRecordingFlags(addEncoderFlags(command))), {
    'sonorant verify call.wav --speaker anna': 'Is this Anna, by the starter model?',
    'sonorant verify call.wav --speaker anna --model neural --false-accept-rate 0.1% --json':
      'With the neural encoder, and stricter',
    'sonorant verify call.wav --speaker anna --channel 1 --background other-calls/':
      "The caller's channel, judged against other calls",
  });
}
