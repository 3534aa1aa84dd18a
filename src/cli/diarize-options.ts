// What the commands that diarise have in common.
import { Option, type Command } from 'commander';
import type { WorkOptions } from '../core/work/work.js';
import { countRangeOf, type CountOptions } from '../speakers/diarisation/cluster-voices.js';
import type { DiarizeOptions } from '../speakers/diarisation/diarize.js';
import { addDecisionFlags, backgroundOf, type DecisionFlags } from './flags/decision-flags.js';
import { wholeNumber } from './flags/flags.js';
import {
  addEncoderFlags,
  detectorFlag,
  modelFlag,
  recogniserOf,
  type RecogniserFlags,
} from './flags/recogniser-flags.js';
import { speakersOf } from './flags/speaker-flags.js';
import { SonorantError } from '../core/errors.js';

export interface DiarizeFlags extends RecogniserFlags, CountOptions, DecisionFlags {
  readonly speakers?: string;
  readonly skipBad?: boolean;
}

export function addDiarizeFlags(command: Command): Command {
  command
    .addOption(
      new Option('--count <n>', 'how many people speak in each recording (default: found)')
        .argParser(wholeNumber(1))
        .conflicts(['minCount', 'maxCount']),
    )
    .option('--min-count <n>', 'at least this many', wholeNumber(1))
    .option('--max-count <n>', 'at most this many', wholeNumber(1))
    .addOption(modelFlag("neural, starter (no download), or a run's folder or model file (default: neural)"))
    .addOption(detectorFlag('neural with a neural model'))
    .option('--speakers <file>', 'name the people enrolled in this file');
  return addEncoderFlags(
    addDecisionFlags(command).option('--skip-bad', 'leave out bad files, instead of failing'),
  );
}

/** The options of `diarize` that the flags give, with the work's. */
export async function diarizeOptionsOf(flags: DiarizeFlags, work: WorkOptions): Promise<DiarizeOptions> {
  const { count, minCount, maxCount, detector, falseAcceptRate, threshold, skipBad, speakers: path } = flags;
  countRangeOf(flags);
  if (path === undefined && (falseAcceptRate ?? threshold ?? flags.background) !== undefined) {
    throw new SonorantError('bad-option', {
      problem: '--false-accept-rate, --threshold and --background are for naming people.',
      remedy: 'Add --speakers with a file from `sonorant enroll`.',
    });
  }
  const chosen = { ...flags, model: flags.model ?? 'neural', detector: undefined };
  const model = await recogniserOf(chosen, work);
  const speakers = path === undefined ? undefined : speakersOf({ ...chosen, speakers: path }, model);
  const others = await backgroundOf(flags, model, work);
  return {
    model,
    detector,
    count,
    minCount,
    maxCount,
    speakers,
    others,
    falseAcceptRate,
    threshold,
    skipBad,
    ...work,
  };
}
