import type { Command } from 'commander';
import { counted, formatCount } from '../../../core/text/text.js';
import { loadModel } from '../../../models/model-file.js';
import { buildEmbeddings } from '../../../extraction/vectors/build-embeddings.js';
import { EMBEDDER_KINDS, type Embedder } from '../../../extraction/vectors/embedders.js';
import { openModelData } from '../../../extraction/vectors/model-data.js';
import { addExamples, jsonFlag, realNumber } from '../../flags/flags.js';
import { dtypeFlag, loadTransform, pruneFlag } from '../../flags/model-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends WorkFlags, JsonFlag {
  readonly model: string;
  readonly out: string;
  readonly transform?: string;
  readonly relevance?: number;
  readonly prune?: number;
  readonly dtype: 'float32' | 'float64';
}

async function run(path: string, flags: Flags): Promise<void> {
  const model = loadModel<Embedder>(flags.model, ...EMBEDDER_KINDS);
  const transform = loadTransform(flags.transform);
  const data = openModelData(path);
  const { store, noSpeech, computed, reused } = await withWork(flags, (work) =>
    buildEmbeddings(data, flags.out, { ...flags, ...work, model, transform }),
  );
  const [dimensions] = store.array().rowShape;
  printResult(
    flags,
    { store: flags.out, items: store.length, dimensions, noSpeech, computed, reused },
    () => [
      `${flags.out}: ${counted(store.length - noSpeech, 'vector')} of ${counted(dimensions, 'dimension')}`,
      `Computed ${formatCount(computed)}, reused ${formatCount(reused)}; ${formatCount(noSpeech)} without speech.`,
    ],
  );
}

export function define(command: Command): void {
  command
    .argument(
      '<data>',
      'a store of statistics or features; for a transform or PPCA, a store or .npy of vectors',
    )
    .requiredOption('--model <file>', 'an i-vector, ISV, JFA, GMM, PPCA or transform model')
    .requiredOption('--out <store>', 'the store to write or bring up to date')
    .option('--transform <file>', 'a transform or PPCA model to apply to each vector afterwards')
    .option(
      '--relevance <frames>',
      "for a GMM, whose vector is its adapted means' offset (default: 16)",
      realNumber,
    )
    .addOption(pruneFlag())
    .addOption(dtypeFlag('float32'))
    .addOption(jsonFlag())
    .action(run);
  addExamples(addWorkFlags(command), {
    'sonorant embed stats --model extractor.safetensors --out ivectors': 'An i-vector for each utterance',
    'sonorant embed xvectors --model lda.safetensors --out projected': 'Transform imported vectors',
  });
}
