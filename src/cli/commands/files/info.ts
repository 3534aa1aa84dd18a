import type { Command } from 'commander';
import { files, withFile } from '../../../core/platform.js';
import { hasAlignmentName } from '../../../corpus/alignments/read-alignments.js';
import { isManifest } from '../../../corpus/list-corpus.js';
import { isStore } from '../../../store/description.js';
import { recordFormatOf } from '../../../store/records/record-file.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { describeRecord } from '../../describe-record.js';
import {
  describeAlignments,
  describeAudio,
  describeCorpus,
  describeInstallation,
  describeStore,
  type Description,
} from '../../descriptions.js';
import { addExamples, jsonFlag, textOptionsOf } from '../../flags/flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import { progressDisplay } from '../../progress.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends CorpusFlags, WorkFlags, JsonFlag {
  readonly strict?: boolean;
}

async function describe(path: string | undefined, flags: Flags): Promise<Description> {
  if (path === undefined) return describeInstallation();
  if (isStore(path)) return describeStore(path);
  if (files().stat(path)?.kind === 'file' && withFile(path, recordFormatOf)) return describeRecord(path);
  if (hasAlignmentName(path)) return describeAlignments(path, textOptionsOf(flags));
  const options = corpusOptionsOf(flags);
  const kind = files().stat(path)?.kind;
  // A pipe can be read only once.
  const isCorpus = kind === 'folder' || flags.timeAxis || (kind !== 'special' && withFile(path, isManifest));
  return isCorpus
    ? withWork(flags, (work) => describeCorpus(path, { ...options, ...work }))
    : describeAudio(path, { ...options, onEvent: progressDisplay().onEvent });
}

export function define(command: Command): void {
  command
    .argument('[path]', 'audio, a corpus, an alignment file, a store or a model; none for this installation')
    .option(
      '--strict',
      'exit with status 1 if anything is unreadable, incomplete, silent, clipped or a duplicate',
    )
    .addOption(jsonFlag());
  addCorpusFlags(addWorkFlags(command)).action(async (path: string | undefined, flags: Flags) => {
    const { result, rows, details = [], faulty } = await describe(path, flags);
    printResult(flags, result, () => [...alignColumns(rows), ...details]);
    if (flags.strict && faulty) process.exitCode = 1;
  });
  addExamples(command, {
    'sonorant info recordings/': 'Audit a corpus: hours, rates, speakers, and bad or duplicate files',
    'sonorant info call.flac --json': "One recording's rate, channels, length and level",
    'sonorant info': 'The version, and the kernels in use',
  });
}
