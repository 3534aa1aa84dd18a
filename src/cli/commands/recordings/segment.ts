import type { Command } from 'commander';
import { files } from '../../../core/platform.js';
import { columnTexts } from '../../../core/text/table.js';
import { counted, formatDuration } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import type { Corpus } from '../../../corpus/corpus.js';
import type { Turn } from '../../../corpus/turns/turn.js';
import { checkedLengths, segmentTurns, type SegmentLengths } from '../../../corpus/cutting/segment-turns.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { readTurns } from '../../../corpus/turns/read-turns.js';
import { writeManifest } from '../../../corpus/writers/write-manifest.js';
import { diarize } from '../../../node/diarize.js';
import { removeCache } from '../../../store/cache/empty-cache.js';
import { addDiarizeFlags, diarizeOptionsOf, type DiarizeFlags } from '../../diarize-options.js';
import { refuseFlags } from '../../flags/store-model-flags.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag, realNumber } from '../../flags/flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { printResult, type JsonFlag } from '../../print.js';

interface Flags extends SegmentLengths, DiarizeFlags, CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly turns?: string;
  readonly sharedNames?: boolean;
}

const cacheOf = ({ out }: Flags): string => `${out}.sonorant-cache`;

/** Who spoke when, and the names that mean one person in every recording. */
async function turnsOf(
  corpus: Corpus,
  flags: Flags,
  work: WorkOptions,
): Promise<{ turns: readonly Turn[]; sharedNames?: boolean | string[] }> {
  if (flags.turns !== undefined) {
    const ofDiarize = [
      'count',
      'minCount',
      'maxCount',
      'model',
      'encoder',
      'detector',
      'speakers',
      'falseAcceptRate',
      'threshold',
      'background',
      'skipBad',
    ] as const;
    refuseFlags(flags, ofDiarize, flags.turns, 'is for finding turns, and these are given');
    return {
      turns: await readTurns(flags.turns, { encoding: flags.encoding, ...work }),
      sharedNames: flags.sharedNames,
    };
  }
  refuseFlags(flags, ['sharedNames'], corpus.source, 'is for the names in `turns`');
  const { turns, recordings } = await diarize(corpus, {
    ...(await diarizeOptionsOf(flags, work)),
    cache: cacheOf(flags),
  });
  const enrolled = recordings.flatMap(({ speakers }) => speakers.filter(({ isEnrolled }) => isEnrolled));
  return { turns, sharedNames: enrolled.map(({ name }) => name) };
}

async function run(path: string, flags: Flags): Promise<void> {
  const lengths = checkedLengths(flags);
  files().createOutput(flags.out).abort();
  const { corpus, seconds, leftOut } = await withWork(flags, async (work) => {
    const recordings = await readCorpus(path, { ...corpusOptionsOf(flags), ...work });
    const { turns, sharedNames } = await turnsOf(recordings, flags, work);
    return segmentTurns(recordings, turns, { ...lengths, sharedNames, ...work });
  });
  writeManifest(flags.out, corpus);
  if (flags.turns === undefined) removeCache(cacheOf(flags));
  const [speakers, recordings] = ['speaker', 'recording'].map(
    (name) => new Set(columnTexts(corpus.table, name)).size,
  );
  const utterances = corpus.table.length;
  printResult(flags, { out: flags.out, utterances, speakers, recordings, seconds, leftOut }, () => [
    `${flags.out}: ${counted(utterances, 'utterance')} by ${counted(speakers, 'speaker')} from ${counted(recordings, 'recording')}, ${formatDuration(seconds)}`,
    `Left out ${formatDuration(leftOut.overlap)} in or beside overlap, and ${formatDuration(leftOut.tooShort)} in pieces under ${lengths.minSeconds} s.`,
  ]);
}

export function define(command: Command): void {
  command
    .argument('<recordings>', 'a recording, or a corpus of them')
    .requiredOption('--out <file>', 'the CSV manifest to write')
    .option(
      '--turns <file>',
      'cut by these, and do not diarise: RTTM, JSON, CSV, TextGrid, WebVTT or a folder',
    )
    .option('--shared-names', 'with --turns: a name means one person in every recording')
    .option('--min-seconds <seconds>', 'the shortest utterance (default: 1)', realNumber)
    .option('--max-seconds <seconds>', 'the longest utterance (default: 15)', realNumber)
    .option(
      '--max-pause <seconds>',
      "join a speaker's turns across pauses up to this long (default: 0.5)",
      realNumber,
    )
    .addOption(jsonFlag())
    .action(run);
  addExamples(addCorpusFlags(addWorkFlags(addDiarizeFlags(command))), {
    'sonorant segment calls/ --count 2 --max-seconds 10 --out utterances.csv': 'Diarise calls, and cut them',
    'sonorant segment meetings/ --turns labels.rttm --shared-names --out utterances.csv':
      'Cut by turns that you have',
  });
}
