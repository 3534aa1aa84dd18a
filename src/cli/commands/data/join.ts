import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { categoriesOf, columnOf, rowsByCategory, type Table } from '../../../core/text/table.js';
import { counted, formatCount } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import type { Corpus } from '../../../corpus/corpus.js';
import { joinCorpora } from '../../../corpus/join/join-corpora.js';
import type { JoinOptions } from '../../../corpus/join/join-tables.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { writeManifest } from '../../../corpus/writers/write-manifest.js';
import { joinStores, refuseOwnInput } from '../../../extraction/join-stores.js';
import { isStore } from '../../../store/description.js';
import { openStore } from '../../../store/open-store.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag, nameList, realNumber, seedFlag } from '../../flags/flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';

interface Flags extends Omit<JoinOptions, 'onEvent'>, CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
}

async function join(paths: string[], flags: Flags, work: WorkOptions): Promise<Table> {
  const { out } = flags;
  if (paths.every(isStore)) return (await joinStores(paths.map(openStore), out, { ...flags, ...work })).table;
  const corpora: Corpus[] = [];
  for (const path of paths.filter((path) => !isStore(path)))
    corpora.push(await readCorpus(path, { ...corpusOptionsOf(flags), ...work }));
  if (corpora.length < paths.length) {
    throw new SonorantError('bad-option', {
      problem: `${paths.find(isStore)} is a store, and ${corpora[0].source} is a corpus.`,
      remedy: 'Extract the features of the corpus with the same settings, and join the stores.',
    });
  }
  if (!/\.csv$/i.test(out))
    throw new SonorantError('bad-option', {
      where: out,
      problem: 'Corpora are joined into a manifest.',
      remedy: 'Name a .csv file.',
    });
  refuseOwnInput(out, paths);
  const joined = joinCorpora(corpora, { ...flags, ...work });
  writeManifest(out, joined);
  return joined.table;
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const table = await withWork(flags, (work) => join(paths, flags, work));
  const from = categoriesOf(columnOf(table, 'joined_from'));
  const inputs = rowsByCategory(from).map(({ length }, code) => ({ name: from.names[code], items: length }));
  printResult(flags, { out: flags.out, items: table.length, inputs }, () => [
    `Wrote ${counted(table.length, 'item')} to ${flags.out}.`,
    ...alignColumns(inputs.map(({ name, items }) => [name, formatCount(items)])),
  ]);
}

export function define(command: Command): void {
  command
    .argument('<inputs...>', 'two or more corpora, or two or more stores')
    .requiredOption('--out <path>', 'a .csv manifest for corpora, or a store for stores')
    .option('--weights <list>', 'interleave in these proportions (default: one after another)', (text) =>
      text.split(',').map(realNumber),
    )
    .addOption(
      new Option('--until <which>', 'end when all inputs run out, or the first does (default: all)').choices([
        'all',
        'first',
      ]),
    )
    .option(
      '--prefix <columns>',
      "put each input's name before these columns' values, such as id,speaker",
      nameList,
    )
    .option('--names <list>', "the inputs' names (default: those of their files)", nameList)
    .addOption(seedFlag())
    .addOption(jsonFlag())
    .action(run);
  addExamples(addCorpusFlags(addWorkFlags(command)), {
    'sonorant join calls.csv data/train --out all.csv': 'Corpora of any kinds, as one manifest',
    'sonorant join read.store calls.store --weights 3,1 --until first --prefix id,speaker --out mix':
      'Three items of one store for each of the other',
  });
}
