import type { Command } from 'commander';
import { formatPercent } from '../../../core/text/percent.js';
import { verify } from '../../../speakers/recogniser/decide.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import {
  falseAcceptFlag,
  findSpeaker,
  modelFlag,
  printWarnings,
  readRecording,
  recogniserOf,
  speakersFlag,
  speakersOf,
  type SpeakerFlags,
} from '../../flags/speaker-flags.js';

interface Flags extends SpeakerFlags, JsonFlag {
  readonly falseAcceptRate: number;
  readonly strict?: boolean;
}

const EXIT_REJECTED = 2;

export function define(command: Command): void {
  command
    .argument('<audio>', 'the recording')
    .requiredOption('--speaker <name>', 'who it claims to be')
    .addOption(modelFlag())
    .addOption(speakersFlag())
    .addOption(falseAcceptFlag())
    .option('--strict', `exit with status ${EXIT_REJECTED} if the recording is rejected`)
    .addOption(jsonFlag())
    .action(async (path: string, flags: Flags & { readonly speaker: string }) => {
      const { falseAcceptRate } = flags;
      const recogniser = recogniserOf(flags);
      const speaker = findSpeaker(speakersOf(flags, recogniser), flags.speaker, flags);
      const result = verify(recogniser, speaker, await readRecording(path, recogniser), { falseAcceptRate });
      printWarnings(result.warnings);
      printResult(flags, { speaker: speaker.name, ...result, falseAcceptRate }, () => [
        result.accepted ? `Accepted as ${speaker.name}.` : `Rejected: not like enough to ${speaker.name}.`,
        `The log-likelihood ratio is ${result.score.toFixed(2)}, and the threshold for ${formatPercent(falseAcceptRate)} false accepts is ${result.threshold.toFixed(2)}.`,
      ]);
      if (flags.strict && !result.accepted) process.exitCode = EXIT_REJECTED;
    });
  addExamples(command, {
    'sonorant verify call.wav --speaker anna': 'Is this Anna, by the starter model?',
    'sonorant verify call.wav --speaker anna --model results --false-accept-rate 0.1% --json':
      'With your own model, and stricter',
  });
}
