import type { Command } from 'commander';
import { files } from '../../core/platform.js';
import { formatCount } from '../../core/text.js';
import type { Corpus } from '../../corpus/corpus.js';
import { readCorpus } from '../../corpus/read-corpus.js';
import { findLeaks, type LeakReport } from '../../pipeline/find-leaks.js';
import { readSplitRecord } from '../../pipeline/split-record.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../corpus-flags.js';
import { addExamples, jsonFlag } from '../flags.js';
import { addGroupFlags, type GroupFlags } from '../group-flags.js';
import { printResult, type JsonFlag } from '../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../work-flags.js';

interface Flags extends CorpusFlags, GroupFlags, WorkFlags, JsonFlag {
  readonly audio: boolean;
}

const MOST_SHOWN = 10;
const SPLIT_NAME = /^(train(ing)?|dev|val(id(ation)?)?|test(ing)?|eval)(\.(csv|tsv|jsonl?))?$/i;

/** The splits inside a folder. A zero ratio leaves a manifest with nothing to check. */
function splitsIn(folder: string): string[] {
  const empty = readSplitRecord(folder)?.result.splits.filter(({ utterances }) => utterances === 0) ?? [];
  return files()
    .list(folder)
    .filter((name) => SPLIT_NAME.test(name) && !empty.some((split) => name === `${split.name}.csv`))
    .map((name) => files().path.join(folder, name));
}

function linesOf({ checks, leaked, unreadable }: LeakReport): string[] {
  const lines = checks.flatMap(({ of, count, leaks }) => [
    `${of}: ${count > 0 ? formatCount(count) : 'none'} in more than one split`,
    ...leaks.slice(0, MOST_SHOWN).map(({ value, places }) => {
      const listed = places.map(({ where, utterances }) =>
        utterances > 1 ? `${where} and ${formatCount(utterances - 1)} more` : where,
      );
      return `  ${value}: ${listed.join('; ')}`;
    }),
    ...(count > MOST_SHOWN ? [`  and ${formatCount(count - MOST_SHOWN)} more`] : []),
  ]);
  const clean =
    unreadable > 0 ? 'No leak was found, but some audio could not be compared.' : 'No leak was found.';
  return [...lines, leaked ? 'The splits leak.' : clean];
}

export function define(command: Command): void {
  command.argument('<splits...>', 'two or more corpora, or a folder that holds train, dev and test');
  addGroupFlags(command, "speaker, or what the folder's split.json names")
    .option('--no-audio', 'do not decode the audio to find identical copies')
    .addOption(jsonFlag());
  addCorpusFlags(addWorkFlags(command)).action(async (paths: string[], flags: Flags) => {
    const folder = paths.length === 1 && files().stat(paths[0])?.kind === 'folder' ? paths[0] : undefined;
    const made = folder === undefined ? undefined : readSplitRecord(folder)?.settings;
    const report = await withWork(flags, async (work) => {
      const splits: Corpus[] = [];
      for (const path of folder === undefined ? paths : splitsIn(folder)) {
        splits.push(await readCorpus(path, { ...corpusOptionsOf(flags), ...work }));
      }
      const group = flags.group ?? (made && (made.group ?? []));
      const keepRecordings = flags.keepRecordings && made?.keepRecordings !== false;
      return findLeaks(splits, { group, keepRecordings, audio: flags.audio, ...work });
    });
    printResult(flags, report, () => linesOf(report));
    if (report.leaked) process.exitCode = 1;
  });
  command.addHelpText('after', '\nThe exit status is 1 if there is a leak.');
  addExamples(command, {
    'sonorant leaks train.csv dev.csv test.csv': 'Shared speakers, recordings or identical audio',
    'sonorant leaks data/train data/test --group "{song}_*"': 'Songs on both sides, by file name',
  });
}
