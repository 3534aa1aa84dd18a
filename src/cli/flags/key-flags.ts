import { Option, type Command } from 'commander';
import type { WorkOptions } from '../../core/work/work.js';
import type { Corpus } from '../../corpus/corpus.js';
import { readItemList } from '../../corpus/read-item-list.js';
import { readTrialList, type TrialList } from '../../evaluation/trials/read-trials.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from './corpus-flags.js';

export interface KeyFlags extends CorpusFlags {
  readonly trials?: string;
  readonly test?: string;
  readonly skipMissing?: boolean;
}

/** Adds the flags that say which scores are of target trials. */
export function addKeyFlags(command: Command): Command {
  command
    .addOption(new Option('--trials <file>', 'the key, as a Kaldi or VoxCeleb trial list').conflicts('test'))
    .option('--test <corpus>', 'the key, as a corpus, store or table of the test ids with their speakers')
    .option('--skip-missing', 'go on when trials of the list have no score');
  return addCorpusFlags(command);
}

/** Undefined if no flag names a key, when the score file has to hold its own labels. */
export async function readKey(flags: KeyFlags, work: WorkOptions): Promise<TrialList | Corpus | undefined> {
  if (flags.trials !== undefined)
    return readTrialList(flags.trials, { encoding: flags.encoding, onEvent: work.onEvent });
  return flags.test === undefined
    ? undefined
    : readItemList(flags.test, { ...corpusOptionsOf(flags), ...work });
}
