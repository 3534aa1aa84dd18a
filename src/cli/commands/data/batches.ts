import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { counted } from '../../../core/text/text.js';
import {
  BATCH_SETTINGS,
  effectsNamed,
  readBatchSettings,
  type BatchSettings,
  type SettingKind,
} from '../../../data/loader/batch-settings.js';
import { batchTar } from '../../../data/loader/batch-tar.js';
import { flagOf } from '../../../data/loader/configured-items.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import {
  addExamples,
  jsonFlag,
  nameList,
  realNumber,
  textOptionsOf,
  wholeNumber,
} from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { writeStream } from '../../write-stream.js';

interface Flags extends BatchSettings, Omit<CorpusFlags, 'channel'>, WorkFlags, JsonFlag {
  readonly out: string;
  readonly config?: string;
}

const ARGUMENTS: Record<string, readonly [placeholder: string, parse: (text: string) => unknown]> = {
  count: ['n', wholeNumber()],
  number: ['x', realNumber],
  text: ['text', String],
  path: ['path', String],
  list: ['names', nameList],
  paths: ['paths', nameList],
  effects: ['names', effectsNamed],
};

function flagFor(name: string, kind: SettingKind, help: string): Option {
  if (typeof kind !== 'string') return new Option(`${flagOf(name)} <name>`, help).choices(kind);
  if (!(kind in ARGUMENTS)) return new Option(flagOf(name), help);
  const [placeholder, parse] = ARGUMENTS[kind];
  return new Option(`${flagOf(name)} <${placeholder}>`, help).argParser(parse);
}

async function run(source: string, flags: Flags): Promise<void> {
  const { out, config } = flags;
  if (out === '-' && flags.json) {
    throw new SonorantError('bad-option', {
      problem: '--json and --out - both need standard output.',
      remedy: "Drop --json: each sample's batch.json has the counts.",
    });
  }
  const settings = {
    ...(config === undefined ? {} : await readBatchSettings(config, textOptionsOf(flags))),
    ...flags,
  };
  const summary = await withWork(flags, async (work) => {
    // Here --channel is a batch setting, which also takes `all`.
    const reading = corpusOptionsOf({ ...flags, channel: undefined });
    const tar = await batchTar(source, settings, { ...reading, ...work });
    await writeStream(out, tar.chunks, work.signal);
    return tar.summary;
  });
  if (out === '-') return;
  printResult(flags, { out, ...summary }, () => [
    `Wrote ${counted(summary.batches, 'batch', 'batches')} of ${counted(summary.items, 'item')} in all to ${out}.`,
  ]);
}

export function define(command: Command): void {
  command
    .argument('<store>', 'a store, or a corpus to batch waveforms or fresh features from')
    .requiredOption('--out <file>', 'the tar to write, or - for standard output')
    .option('--config <file>', 'YAML or JSON with any setting below, in camel case; flags override it')
    .addOption(jsonFlag());
  addWorkFlags(command);
  for (const [group, settings] of Object.entries(BATCH_SETTINGS)) {
    for (const [name, [kind, help]] of Object.entries<readonly [SettingKind, string]>(settings)) {
      command.addOption(flagFor(name, kind, help).helpGroup(group));
    }
  }
  addCorpusFlags(command);
  addExamples(command, {
    'sonorant batches feats --batch-size 32 --epoch 0 --shard 0/2 --out epoch0.tar':
      'One half of a shuffled epoch',
    'sonorant batches feats --subset train.csv --labels speaker --crop 200 --scale standard --batch-size 64 --endless --out -':
      'Scaled random crops with speaker labels, streamed to a trainer',
    'sonorant batches feats --max-frames 20000 --alignments textgrids --tier phones --out train.tar':
      'Sentences of like length, with a phone for each frame',
    'sonorant batches feats --config batches.yaml --out -': 'Settings from a file',
  });
  command.action(run);
}
