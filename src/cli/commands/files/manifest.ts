import { Option, type Command } from 'commander';
import { counted } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import { readAlignments } from '../../../corpus/alignments/read-alignments.js';
import { segmentCorpus } from '../../../corpus/alignments/segment-corpus.js';
import type { Corpus } from '../../../corpus/corpus.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { exportKaldiDirectory } from '../../../corpus/writers/kaldi/write-kaldi.js';
import { writeManifest } from '../../../corpus/writers/write-manifest.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag, nameList } from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly format?: 'csv' | 'kaldi';
  readonly plainPaths?: boolean;
  readonly alignments?: string;
  readonly tier?: string;
  readonly skipLabels?: string[];
  readonly skipUnaligned?: boolean;
}

async function convert(
  path: string,
  format: Flags['format'],
  flags: Flags,
  work: WorkOptions,
): Promise<Corpus> {
  const { out, alignments, encoding, tier, skipLabels, skipUnaligned, plainPaths } = flags;
  let corpus = await readCorpus(path, { ...corpusOptionsOf(flags), ...work });
  if (alignments !== undefined) {
    const aligned = await readAlignments(alignments, { encoding, ...work });
    corpus = segmentCorpus(corpus, aligned, { tier, skipLabels, skipUnaligned, onEvent: work.onEvent });
  }
  if (format === 'csv') writeManifest(out, corpus);
  else await exportKaldiDirectory(out, corpus, { plainPaths, ...work });
  return corpus;
}

export function define(command: Command): void {
  command
    .argument('<corpus>', 'a folder of recordings, or a manifest of any kind')
    .requiredOption('--out <path>', 'a .csv file, or a folder for Kaldi')
    .addOption(new Option('--format <format>', 'what to write (default: by --out)').choices(['csv', 'kaldi']))
    .option('--plain-paths', 'in wav.scp, list FLAC and the like by path, not through ffmpeg')
    .option('--alignments <path>', 'write a row for each interval of these TextGrid, CTM or HTK files')
    .option('--tier <name>', 'the tier of the alignments, by name or number')
    .option('--skip-labels <labels>', 'labels to leave out, such as sil,sp', nameList)
    .option('--skip-unaligned', 'leave out utterances that have no alignment')
    .addOption(jsonFlag());
  addCorpusFlags(addWorkFlags(command)).action(async (path: string, flags: Flags) => {
    const { out, alignments } = flags;
    if (!flags.format && /\.(tsv|txt|jsonl?|gz|parquet|xlsx?)$/i.test(out)) {
      command.error(`error: ${out}: Only CSV and Kaldi are written. Name a .csv file, or a folder.`);
    }
    if (alignments === undefined && (flags.tier ?? flags.skipLabels ?? flags.skipUnaligned)) {
      command.error('error: --tier, --skip-labels and --skip-unaligned need --alignments.');
    }
    const format = flags.format ?? (/\.csv$/i.test(out) ? 'csv' : 'kaldi');
    const corpus = await withWork(flags, (work) => convert(path, format, flags, work));
    const result = {
      out,
      format,
      utterances: corpus.table.length,
      columns: corpus.table.columns.map(({ name }) => name),
    };
    printResult(flags, result, () => [
      `Wrote ${counted(result.utterances, 'utterance')} to ${out}, with ${result.columns.join(', ')}.`,
    ]);
  });
  addExamples(command, {
    'sonorant manifest digits/ --pattern "{label}_{speaker}_*" --out digits.csv': 'Columns from file names',
    'sonorant manifest corpus.csv --out data/train': 'A Kaldi data directory',
    'sonorant manifest corpus.csv --alignments grids/ --tier words --out words.csv': 'A row for each word',
  });
}
