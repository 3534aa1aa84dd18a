import type { Command } from 'commander';
import { columnTexts } from '../../../core/text/table.js';
import { counted, formatDuration } from '../../../core/text/text.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { checkTurnsOutput, turnFormatOf, writeTurns } from '../../../corpus/turns/turns.js';
import { diarize } from '../../../node/diarize.js';
import type { DiarizedRecording } from '../../../speakers/diarisation/diarize-sources.js';
import { removeCache } from '../../../store/cache/empty-cache.js';
import { addDiarizeFlags, diarizeOptionsOf, type DiarizeFlags } from '../../diarize-options.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { openTranscript, TRANSCRIPT_HELP } from '../../voices/open-transcript.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';

interface Flags extends DiarizeFlags, CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly transcript?: string;
}

const MOST_LISTED = 20;

function describePeople({ id, seconds, speakers }: DiarizedRecording): string[] {
  const rows = speakers.map(({ name, seconds: spoken, channel, isEnrolled, match }) => [
    `  ${name}`,
    formatDuration(spoken),
    ...(channel === undefined ? [] : [`channel ${channel}`]),
    ...(match && !isEnrolled && match.decision !== 'reject'
      ? [`may be ${match.speaker}${match.reason ? ` (${match.reason})` : ''}`]
      : []),
  ]);
  return [
    `${id}: ${counted(speakers.length, 'speaker')} in ${formatDuration(seconds)}`,
    ...alignColumns(rows),
  ];
}

function describeRecordings(recordings: readonly DiarizedRecording[]): string[] {
  if (recordings.length === 1) return describePeople(recordings[0]);
  const rows = recordings
    .slice(0, MOST_LISTED)
    .map(({ id, seconds, speakers }) => [
      id,
      formatDuration(seconds),
      counted(speakers.length, 'speaker'),
      speakers.flatMap(({ name, isEnrolled }) => (isEnrolled ? [name] : [])).join(', '),
    ]);
  const more = recordings.length - rows.length;
  return [...alignColumns(rows), ...(more > 0 ? [`… and ${counted(more, 'more recording')}.`] : [])];
}

async function run(path: string, flags: Flags): Promise<void> {
  const { out } = flags;
  turnFormatOf(out);
  const cache = `${out}.sonorant-cache`;
  const { turns, recordings, skipped } = await withWork(flags, async (work) => {
    const corpus = await readCorpus(path, { ...corpusOptionsOf(flags), ...work });
    checkTurnsOutput(out, columnTexts(corpus.table, 'id'));
    const attribute =
      flags.transcript === undefined ? undefined : await openTranscript(flags.transcript, flags, work);
    const found = await diarize(corpus, { ...(await diarizeOptionsOf(flags, work)), cache });
    return attribute ? { ...found, turns: attribute(found.turns).turns } : found;
  });
  const files = writeTurns(out, turns, { recordings });
  removeCache(cache);
  printResult(flags, { files, turns: turns.length, recordings, skipped }, () => [
    ...describeRecordings(recordings),
    `Wrote ${counted(turns.length, 'turn')} to ${files[0]}${files.length > 1 ? ` and ${counted(files.length - 1, 'more file')}` : ''}.`,
  ]);
}

export function define(command: Command): void {
  command
    .argument('<recordings>', 'an audio file, a folder or a manifest')
    .requiredOption('--out <file>', 'the turns: .rttm, .json, .csv, .TextGrid, .vtt, .srt or .txt')
    .option('--transcript <words>', `put these words on the turns: ${TRANSCRIPT_HELP}`);
  addCorpusFlags(addWorkFlags(addDiarizeFlags(command)).addOption(jsonFlag())).action(run);
  addExamples(command, {
    'sonorant diarize meeting.mp3 --out meeting.rttm': 'Who spoke when, with the number of people found',
    'sonorant diarize calls/ --count 2 --out calls.csv': 'Two people in each recording',
    'sonorant diarize meeting.mp3 --speakers team.safetensors --out meeting.vtt':
      'Name those who were enrolled with --model neural',
    'sonorant diarize call.wav --model starter --out call.TextGrid': 'With no download, and more errors',
  });
}
