// Python starts this command for every epoch, so what only the first run needs is imported where it is used.
import { setFlagsFromString } from 'node:v8';
import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { counted } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import type { CorpusOptions } from '../../../corpus/corpus.js';
import type { BatchSettings } from '../../../data/loader/batch-settings.js';
import { defaultThreads } from '../../../node/limits.js';
import { answer, parseRequest, readInput, unpack, type ClientRequest } from '../../batch-client.js';
import { addBatchFlags, allowNegation } from '../../flags/batch-flags.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag, textOptionsOf } from '../../flags/flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { writeStream } from '../../write-stream.js';

interface Flags extends BatchSettings, Omit<CorpusFlags, 'channel'>, WorkFlags, JsonFlag {
  readonly out: string;
  readonly config?: string;
  readonly client?: ClientRequest;
}

async function settingsOf({ config, client, ...flags }: Flags): Promise<BatchSettings> {
  const { parseBatchSettings, readBatchSettings } = await import('../../../data/loader/read-settings.js');
  return {
    ...(config === undefined ? {} : await readBatchSettings(config, textOptionsOf(flags))),
    ...(client?.settings === undefined ? {} : await parseBatchSettings(client.settings)),
    ...flags,
  };
}

/** Here --channel is a batch setting, which also takes `all`. */
const readingOf = (flags: Flags, work: WorkOptions): CorpusOptions => ({
  ...corpusOptionsOf({ ...flags, channel: undefined }),
  ...work,
});

async function serve(source: string, flags: Flags, request: ClientRequest): Promise<void> {
  const { threads = Math.max(1, Math.floor(defaultThreads() / (request.processes ?? 1))) } = flags;
  try {
    const earlier = await readInput();
    await withWork({ ...flags, threads }, async (work) => {
      if (earlier.length > 0) return answer(request, await unpack(earlier), false, work);
      const { prepareBatches } = await import('../../../data/loader/prepare-batches.js');
      return answer(
        request,
        await prepareBatches(source, await settingsOf(flags), readingOf(flags, work)),
        true,
        work,
      );
    });
  } finally {
    process.stdin.destroy();
  }
}

async function run(source: string, flags: Flags): Promise<void> {
  // For the threads to come. With V8's own small heap, the arrays of audio set off several full collections a batch.
  setFlagsFromString('--initial-old-space-size=128');
  const { out, client } = flags;
  if (client) return serve(source, flags, client);
  if (out === '-' && flags.json) {
    throw new SonorantError('bad-option', {
      problem: '--json and --out - both need standard output.',
      remedy: "Drop --json: each sample's batch.json has the counts.",
    });
  }
  const settings = await settingsOf(flags);
  const { batchTar } = await import('../../../data/loader/batch-tar.js');
  const summary = await withWork(flags, async (work) => {
    const tar = await batchTar(source, settings, readingOf(flags, work));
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
    .argument('<store>', 'a store, saved word pairs, or a corpus to batch waveforms or fresh features from')
    .requiredOption('--out <file>', 'the tar to write, or - for standard output')
    .option('--config <file>', 'YAML or JSON with any setting below, in camel case; flags override it')
    .addOption(
      new Option('--client <request>', 'answer the Python package').argParser(parseRequest).hideHelp(),
    )
    .addOption(jsonFlag());
  allowNegation(addCorpusFlags(addBatchFlags(addWorkFlags(command))));
  addExamples(command, {
    'sonorant batches feats --batch-size 32 --epoch 0 --shard 0/2 --out epoch0.tar':
      'One half of a shuffled epoch',
    'sonorant batches feats --subset train.csv --labels speaker --crop 200 --scale standard --batch-size 64 --endless --out -':
      'Scaled random crops with speaker labels, streamed to a trainer',
    'sonorant batches feats --max-frames 20000 --alignments textgrids --tier phones --out train.tar':
      'Sentences of like length, with a phone for each frame',
    'sonorant batches train.csv --preset kaldi-fbank --bands 80 --augment speed,noise --transcripts --max-frames 20000 --out -':
      'Features of augmented audio with their transcripts, for CTC',
    'sonorant batches word-pairs --left 3 --right 3 --batch-size 16 --out pairs.tar':
      'The pairs that `sonorant pairs` aligned, each followed by a pair of different words',
    'sonorant batches feats --config batches.yaml --out -': 'Settings from a file',
  });
  command.action(run);
}
