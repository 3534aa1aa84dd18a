import type { Command } from 'commander';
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
import {
  addEncoderFlags,
  detectorFlag,
  modelFlag,
  recogniserOf,
  type RecogniserFlags,
} from '../../flags/recogniser-flags.js';
import {
  addRecordingFlags,
  checkOneInput,
  recordingAt,
  reportWarnings,
  withOpen,
  type RecordingFlags,
} from '../../flags/recording-flags.js';
import { withWork } from '../../flags/work-flags.js';
import { printResult, type JsonFlag } from '../../print.js';

interface Flags extends RecogniserFlags, DecisionFlags, RecordingFlags, JsonFlag {}

async function run(first: string, second: string, flags: Flags): Promise<void> {
  const { falseAcceptRate, threshold, channel, salvage } = flags;
  checkOneInput([first, second]);
  const { model, result } = await withWork({ device: flags.device }, async (work) => {
    const model = await recogniserOf(flags, work);
    const options = {
      falseAcceptRate,
      threshold,
      channel,
      salvage,
      others: await backgroundOf(flags, model, work),
    };
    const [a, b] = [await recordingAt(first, flags), await recordingAt(second, flags)];
    const result = await withOpen(model, work, (recogniser) => recogniser.compare(a, b, options));
    reportWarnings(result, work);
    return { model, result };
  });
  printResult(flags, { ...result, falseAcceptRate: rateOf(flags) }, () => [
    result.reason
      ? `Unsure: ${UNSURE_TEXTS[result.reason]}`
      : result.accepted
        ? 'The same person.'
        : 'Not alike enough to be the same person.',
    `The ${scoreName(model)} is ${result.score.toFixed(2)}, and ${describeThreshold(result, flags)}.`,
  ]);
}

export function define(command: Command): void {
  command
    .argument('<first>', 'a recording: the longer or cleaner one')
    .argument('<second>', 'another; either may be - for standard input')
    .addOption(modelFlag())
    .addOption(detectorFlag());
  addDecisionFlags(command).addOption(jsonFlag()).action(run);
  addExamples(addRecordingFlags(addEncoderFlags(command)), {
    'sonorant compare a.wav b.wav --model neural': 'Are these one person?',
  });
}
