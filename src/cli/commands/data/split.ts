import type { Command } from 'commander';
import type { WorkOptions } from '../../../core/work/work.js';
import { selectUtterances, type Corpus } from '../../../corpus/corpus.js';
import { readItemList } from '../../../corpus/read-item-list.js';
import { subsetRows } from '../../../corpus/subset-rows.js';
import type { StoreSubset } from '../../../em/frame-source.js';
import type { Store } from '../../../store/store.js';
import { counted, formatCount } from '../../../core/text/text.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { splitCorpus } from '../../../data/splits/split-corpus.js';
import type { SplitCorpusResult } from '../../../data/splits/split-record.js';
import { isStore } from '../../../store/description.js';
import { openStore } from '../../../store/open-store.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag, realNumber, seedFlag, wholeNumber } from '../../flags/flags.js';
import { addGroupFlags, type GroupFlags } from '../../flags/group-flags.js';
import { subsetOf, type SubsetFlags } from '../../flags/subset-flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends CorpusFlags, GroupFlags, SubsetFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly ratios?: number[];
  readonly folds?: number;
  readonly overfit?: number;
  readonly stratify?: string;
  readonly largest?: number;
  readonly balance?: boolean;
  readonly shuffle: boolean;
  readonly audio: boolean;
  readonly seed: number;
}

function linesOf(result: SplitCorpusResult, folder: string): string[] {
  const { splits, classColumn, classes, leftOut, reused } = result;
  const header = [
    'split',
    'items',
    'groups',
    'speakers',
    'hours',
    classColumn ? `classes (${classColumn})` : '',
  ];
  const rows = splits.map((split) => [
    split.name,
    ...[split.utterances, split.groups, split.speakers].map(formatCount),
    split.seconds === undefined ? '-' : (split.seconds / 3600).toFixed(3),
    classColumn ? `${formatCount(split.classes)} of ${formatCount(classes)}` : '',
  ]);
  return [
    ...alignColumns([header, ...rows]),
    ...(leftOut > 0 ? [`Left out ${counted(leftOut, 'item')}.`] : []),
    reused ? `The splits in ${folder} are up to date.` : `Saved in ${folder}.`,
  ];
}

async function openInput(
  path: string,
  flags: Flags,
  work: WorkOptions,
): Promise<Corpus | Store | StoreSubset> {
  if (isStore(path)) return subsetOf(openStore(path), flags, work);
  const corpus = await readCorpus(path, { ...corpusOptionsOf(flags), ...work });
  if (flags.subset === undefined) return corpus;
  const rows = subsetRows(
    corpus.table,
    await readItemList(flags.subset, { encoding: flags.encoding, ...work }),
    { ...flags, ...work },
  );
  return selectUtterances(corpus, rows);
}

export function define(command: Command): void {
  command
    .argument('<corpus>', 'a folder of recordings, a manifest or a store')
    .requiredOption('--out <folder>', 'where train.csv, dev.csv and test.csv go')
    .option('--subset <path>', 'split only the ids of this manifest, list or store')
    .option('--skip-missing', 'leave out ids of --subset that are not there')
    .option('--ratios <train,dev,test>', 'shares of the items; one may be 0 (default: 0.5,0.2,0.3)', (text) =>
      text.split(',').map(realNumber),
    )
    .option('--folds <k>', 'k-fold instead: fold-1/train.csv, fold-1/test.csv and so on', wholeNumber(2))
    .option('--overfit <k>', 'instead, k items of each class, the same in all three splits', wholeNumber(1));
  addGroupFlags(command, 'none')
    .option('--stratify <column>', 'the column of classes, or none (default: label, else speaker)')
    .option('--largest <n>', 'keep only the n largest classes', wholeNumber(1))
    .option('--balance', 'cut each class to the size of the smallest')
    .option('--no-shuffle', "cut each class in the corpus's order")
    .option('--no-audio', 'do not read the audio or features: no hours, and no warning of copies')
    .addOption(seedFlag())
    .addOption(jsonFlag());
  addCorpusFlags(addWorkFlags(command)).action(async (path: string, flags: Flags) => {
    const result = await withWork(flags, async (work) => {
      return splitCorpus(await openInput(path, flags, work), flags.out, {
        ...flags,
        stratify: flags.stratify === 'none' ? false : flags.stratify,
        ...work,
      });
    });
    printResult(flags, result, () => linesOf(result, flags.out));
  });
  addExamples(command, {
    'sonorant split corpus.csv --ratios 0.7,0.2,0.1 --group speaker --out splits':
      'No speaker is in two splits',
    'sonorant split genres/ --pattern "{label}/{song}_*" --group song --out splits':
      'Songs stay whole, with genres in proportion',
    'sonorant split features --group speaker --out splits': 'Lists of ids for --subset, from a store',
    'sonorant split corpus.csv --folds 5 --group speaker --out folds': 'Cross-validation over speakers',
  });
}
