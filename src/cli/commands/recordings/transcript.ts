import type { Command } from 'commander';
import { counted, listSome } from '../../../core/text/text.js';
import { readTurns } from '../../../corpus/turns/read-turns.js';
import { writeTurns } from '../../../corpus/turns/turns.js';
import { addExamples, encodingFlag, jsonFlag, textOptionsOf } from '../../flags/flags.js';
import { openTranscript, TRANSCRIPT_HELP } from '../../voices/open-transcript.js';
import { printResult, type JsonFlag } from '../../print.js';

interface Flags extends JsonFlag {
  readonly turns: string;
  readonly out: string;
  readonly encoding?: string;
}

export function define(command: Command): void {
  command
    .argument('<words>', TRANSCRIPT_HELP)
    .requiredOption('--turns <file>', 'who spoke when: RTTM, JSON, CSV, TextGrid, WebVTT or a folder of them')
    .requiredOption('--out <file>', 'the .txt, .vtt, .srt, .json, .csv or .TextGrid file to write')
    .addOption(encodingFlag())
    .addOption(jsonFlag())
    .action(async (path: string, flags: Flags) => {
      const text = textOptionsOf(flags);
      const attribute = await openTranscript(path, flags, text);
      const { turns, outside, mixed } = attribute(await readTurns(flags.turns, text));
      const files = writeTurns(flags.out, turns);
      const speakers = new Set(turns.map(({ recording, speaker }) => JSON.stringify([recording, speaker])))
        .size;
      printResult(flags, { files, turns: turns.length, speakers, outside, mixed }, () => [
        `${listSome(files, 3)}: ${counted(turns.length, 'turn')} by ${counted(speakers, 'speaker')}`,
      ]);
    });
  addExamples(command, {
    'sonorant transcript call.json --turns call.rttm --out call.txt': "Put a speaker on Whisper's words",
    'sonorant transcript subtitles/ --turns calls.rttm --out named.vtt':
      'Write named/ID.vtt for each recording',
  });
}
