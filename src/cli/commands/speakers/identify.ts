import type { Command } from 'commander';
import { formatPercent } from '../../../core/text/percent.js';
import { identify } from '../../../speakers/recogniser/decide.js';
import { addExamples, jsonFlag, wholeNumber } from '../../flags/flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import {
  falseAcceptFlag,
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
  readonly top: number;
}

export function define(command: Command): void {
  command
    .argument('<audio>', 'the recording')
    .addOption(modelFlag())
    .addOption(speakersFlag())
    .addOption(falseAcceptFlag())
    .option('--top <n>', 'how many speakers to list', wholeNumber(1), 5)
    .addOption(jsonFlag())
    .action(async (path: string, flags: Flags) => {
      const { falseAcceptRate } = flags;
      const recogniser = recogniserOf(flags);
      const speakers = speakersOf(flags, recogniser);
      const result = identify(recogniser, speakers, await readRecording(path, recogniser), {
        falseAcceptRate,
      });
      const ranking = result.ranking.slice(0, flags.top);
      printWarnings(result.warnings);
      printResult(flags, { ...result, ranking, falseAcceptRate }, () => [
        result.speaker === null ? 'Nobody enrolled is like enough.' : `This is ${result.speaker}.`,
        ...alignColumns(ranking.map(({ speaker, score }) => [`  ${speaker}`, score.toFixed(2).padStart(7)])),
        `Scores are log-likelihood ratios. The threshold for ${formatPercent(falseAcceptRate)} false accepts is ${result.threshold.toFixed(2)}.`,
      ]);
    });
  addExamples(command, {
    'sonorant identify call.wav': 'Who of the enrolled speakers is this, if any?',
    'sonorant identify call.wav --model results --speakers team.safetensors --top 3':
      'With your own model and speakers',
  });
}
