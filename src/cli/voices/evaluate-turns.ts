// `sonorant eval` for who spoke when.
import { Option, type Command } from 'commander';
import { counted } from '../../core/text/text.js';
import { readTurns } from '../../corpus/turns/read-turns.js';
import { readUem } from '../../corpus/turns/rttm.js';
import {
  evaluateTurns,
  type DiarisationError,
  type TurnsEvaluation,
} from '../../evaluation/diarisation/evaluate-turns.js';
import { realNumber, textOptionsOf } from '../flags/flags.js';
import { alignColumns, printResult, type JsonFlag } from '../print.js';

export interface TurnsEvalFlags extends JsonFlag {
  readonly reference?: string;
  readonly collar?: number;
  readonly skipOverlap?: boolean;
  readonly uem?: string;
  readonly encoding?: string;
}

export function addTurnsEvalFlags(command: Command): Command {
  const ofScores = [
    'trials',
    'test',
    'skipMissing',
    'targetPrior',
    'missCost',
    'falseAcceptCost',
    'threshold',
    'det',
  ];
  const options = [
    new Option(
      '--reference <turns>',
      'the true turns: RTTM, JSON, CSV, TextGrid, WebVTT or a folder of them',
    ).conflicts(ofScores),
    new Option(
      '--collar <seconds>',
      'leave out this much on each side of a true boundary (default: 0)',
    ).argParser(realNumber),
    new Option('--skip-overlap', 'leave out the times when several people speak'),
    new Option('--uem <file>', 'score only these regions'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Who spoke when:'));
  return command;
}

function describe(evaluation: TurnsEvaluation): string[] {
  const { recordings, collar, skipOverlap, rightSpeakerCount } = evaluation;
  const cells = ({ der, missed, falseAlarm, confusion, jer, seconds }: DiarisationError): string[] => [
    ...[der, missed, falseAlarm, confusion, jer].map((rate) => `${(100 * rate).toFixed(2)}%`.padStart(7)),
    `${seconds.speech.toFixed(1)} s`.padStart(9),
  ];
  return [
    ...alignColumns([
      ['Recording', '    DER', ' Missed', 'False alarm', 'Confusion', '    JER', '   Speech', 'Speakers'],
      ...recordings.map((each) => [
        each.recording,
        ...cells(each),
        `${each.hypothesisSpeakers} found, ${each.referenceSpeakers} true`,
      ]),
      [
        'Total',
        ...cells(evaluation),
        `right count in ${rightSpeakerCount} of ${counted(recordings.length, 'recording')}`,
      ],
    ]),
    '',
    `${collar > 0 ? `Collar: ${collar} s on each side` : 'No collar'}. Overlap is ${skipOverlap ? 'left out' : 'scored'}.`,
  ];
}

export async function printTurnsEvaluation(
  path: string,
  reference: string,
  flags: TurnsEvalFlags,
): Promise<void> {
  const text = textOptionsOf(flags);
  const evaluation = evaluateTurns(await readTurns(reference, text), await readTurns(path, text), {
    collar: flags.collar,
    skipOverlap: flags.skipOverlap,
    uem: flags.uem === undefined ? undefined : readUem(flags.uem, text),
    onEvent: text.onEvent,
  });
  printResult(flags, evaluation, () => describe(evaluation));
}
