import type { Command } from 'commander';
import { files } from '../../../core/platform.js';
import { formatCount } from '../../../core/text/text.js';
import { workOf, type WorkOptions } from '../../../core/work/work.js';
import type { Corpus } from '../../../corpus/corpus.js';
import { splitsOf } from '../../../corpus/corpus-splits.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { readItemList } from '../../../corpus/read-item-list.js';
import {
  findLeaks,
  type LeakCheck,
  type LeakOptions,
  type LeakReport,
} from '../../../data/splits/find-leaks.js';
import { intactFiles, readSplitRecord } from '../../../data/splits/split-record.js';
import type { MisfiledClip } from '../../../speakers/clustering/find-voice-leaks.js';
import { isStore } from '../../../store/description.js';
import { openStore } from '../../../store/open-store.js';
import type { Store } from '../../../store/store.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { addGroupFlags, type GroupFlags } from '../../flags/group-flags.js';
import { addVoiceFlags, type VoiceFlags } from '../../voices/embed-voices.js';
import { describeMisfiled, voiceLeaksAmong } from '../../voices/voice-leaks.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

type Report = LeakReport & { readonly misfiled?: readonly MisfiledClip[] };

interface Flags extends CorpusFlags, GroupFlags, VoiceFlags, WorkFlags, JsonFlag {
  readonly voices?: boolean;
  readonly audio: boolean;
}

const MOST_SHOWN = 10;
const FOLD_NAME = /^fold[-_]?\d+$/i;
const SPLIT_NAME = /^(train(ing)?|dev|val(id(ation)?)?|test(ing)?|eval)(\.(csv|tsv|jsonl?))?$/i;

/** Whether `split` wrote this manifest for a ratio of zero, and it is still empty. */
function isEmptySplit(path: string): boolean {
  const [folder, file] = [files().path.dirname(path), files().path.basename(path)];
  const record = readSplitRecord(folder);
  const wasEmpty = record?.result.splits.some(
    ({ name, utterances }) => utterances === 0 && file === `${name}.csv`,
  );
  return !!record && !!wasEmpty && intactFiles(folder, record).includes(file);
}

function entriesOf(folder: string, names: RegExp): string[] {
  return files()
    .list(folder)
    .filter((name) => names.test(name))
    .map((name) => files().path.join(folder, name));
}

/** Whether `split` made this manifest from a store. That of a fold lies a folder deeper. */
function isOfStore(manifest: string): boolean {
  const { path } = files();
  const folder = path.dirname(path.resolve(manifest));
  const fold = FOLD_NAME.test(path.basename(folder)) ? `${path.basename(folder)}/` : '';
  const record = readSplitRecord(fold ? path.dirname(folder) : folder);
  return !!record?.ofStore && fold + path.basename(manifest) in record.checksums;
}

async function openSplit(path: string, flags: Flags, work: WorkOptions): Promise<Corpus | Store> {
  if (isStore(path)) return openStore(path);
  const options = { ...corpusOptionsOf(flags), ...work };
  if (!isOfStore(path) || flags.root !== undefined) return readCorpus(path, options);
  const list = await readItemList(path, options);
  // The paths are relative to a folder that the store did not record.
  const columns = list.table.columns.filter(({ name }) => name !== 'path');
  return { ...list, table: { length: list.table.length, columns } };
}

async function leaksAmong(paths: string[], flags: Flags, options: LeakOptions): Promise<Report> {
  const splits: (Corpus | Store)[] = [];
  for (const path of paths.filter((path) => !isEmptySplit(path)))
    splits.push(await openSplit(path, flags, workOf(options)));
  const [only] = splits;
  const all = splits.length === 1 && 'root' in only ? splitsOf(only, options) : splits;
  if (!flags.voices && (flags.model ?? flags.encoder) === undefined) return findLeaks(all, options);
  const { checks, unreadable } =
    all.length === 1 ? { checks: [], unreadable: 0 } : await findLeaks(all, options);
  const { check, misfiled } = await voiceLeaksAmong(all, flags, workOf(options));
  const withVoice = all.length === 1 ? [] : [...checks, check];
  return { leaked: withVoice.some(({ count }) => count > 0), checks: withVoice, unreadable, misfiled };
}

/** Compares the splits in a folder, or those of each of its folds, by the rules that they were made with. */
async function leaksIn(folder: string, flags: Flags, work: WorkOptions): Promise<Report> {
  const made = readSplitRecord(folder)?.settings;
  const options = {
    group: flags.group ?? (made && (made.group ?? [])),
    keepRecordings: flags.keepRecordings && made?.keepRecordings !== false,
    audio: flags.audio,
    ...work,
  };
  const splits = entriesOf(folder, SPLIT_NAME);
  const folds = splits.length === 0 ? entriesOf(folder, FOLD_NAME) : [];
  if (folds.length === 0) return leaksAmong(splits.length > 1 || made ? splits : [folder], flags, options);
  const checks: LeakCheck[] = [];
  let unreadable = 0;
  let misfiled: Report['misfiled'];
  for (const fold of folds) {
    const report = await leaksAmong(entriesOf(fold, SPLIT_NAME), flags, options);
    checks.push(
      ...report.checks.map((check) => ({ ...check, of: `${files().path.basename(fold)}, ${check.of}` })),
    );
    unreadable = Math.max(unreadable, report.unreadable);
    // Every fold holds the same clips.
    misfiled ??= report.misfiled;
  }
  return { leaked: checks.some(({ count }) => count > 0), checks, unreadable, misfiled };
}

function linesOf({ checks, leaked, unreadable, misfiled }: Report): string[] {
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
  if (misfiled) lines.push(...describeMisfiled(misfiled, MOST_SHOWN));
  if (misfiled && checks.length === 0) return lines;
  const clean =
    unreadable > 0 ? 'No leak was found, but some audio could not be compared.' : 'No leak was found.';
  return [...lines, leaked ? 'The splits leak.' : clean];
}

export function define(command: Command): void {
  command.argument(
    '<splits...>',
    'two or more corpora or stores, a corpus with a split column, or a folder of train, dev and test, or of folds',
  );
  addGroupFlags(command, "speaker, or what the folder's split.json names")
    .option('--no-audio', 'do not read the audio or features to find identical copies')
    .option(
      '--voices',
      'also listen for one person under two names, and for misfiled clips; --model or --encoder implies it',
    )
    .addOption(jsonFlag());
  addCorpusFlags(addWorkFlags(addVoiceFlags(command))).action(async (paths: string[], flags: Flags) => {
    const isFolder = paths.length === 1 && files().stat(paths[0])?.kind === 'folder';
    const report = await withWork(flags, (work) =>
      isFolder ? leaksIn(paths[0], flags, work) : leaksAmong(paths, flags, { ...flags, ...work }),
    );
    printResult(flags, report, () => linesOf(report));
    if (report.leaked) process.exitCode = 1;
  });
  command.addHelpText('after', '\nThe exit status is 1 if there is a leak.');
  addExamples(command, {
    'sonorant leaks train.csv dev.csv test.csv': 'Shared speakers, recordings or identical audio',
    'sonorant leaks data/train data/test --group "{song}_*"': 'Songs on both sides, by file name',
    'sonorant leaks train.csv test.csv --voices': 'Also one person under two names, and misfiled clips',
  });
}
