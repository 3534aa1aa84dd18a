import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { counted, formatCount } from '../../../core/text/text.js';
import type { KMeans } from '../../../models/kmeans/kmeans.js';
import { loadModel } from '../../../models/model-file.js';
import { buildEmbeddings } from '../../../extraction/vectors/build-embeddings.js';
import { buildUnits, type BuildUnitsOptions } from '../../../extraction/vectors/build-units.js';
import { EMBEDDER_KINDS, type Embedder } from '../../../extraction/vectors/embedders.js';
import { openModelData } from '../../../extraction/vectors/model-data.js';
import { addExamples, jsonFlag, realNumber } from '../../flags/flags.js';
import { dtypeFlag, loadTransform, pruneFlag } from '../../flags/model-flags.js';
import { addSubsetFlags, subsetOf, type SubsetFlags } from '../../flags/subset-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags
  extends Pick<BuildUnitsOptions, 'features' | 'mergeRepeats'>, SubsetFlags, WorkFlags, JsonFlag {
  readonly model: string;
  readonly out: string;
  readonly transform?: string;
  readonly relevance?: number;
  readonly prune?: number;
  readonly dtype: 'float32' | 'float64';
}

function refuseFlags(flags: Flags, names: readonly (keyof Flags)[], kind: string): void {
  const stray = names.find((name) => flags[name] !== undefined);
  if (stray === undefined) return;
  const problem = `\`${stray}\` does not go with this model, whose kind is ${kind}.`;
  throw new SonorantError('bad-option', { where: flags.model, problem, remedy: 'Leave it out.' });
}

async function writeUnits(path: string, model: KMeans, flags: Flags): Promise<void> {
  refuseFlags(flags, ['transform', 'relevance', 'prune'], model.kind);
  const data = openModelData(path);
  const { store, units, computed, reused } = await withWork(flags, async (work) =>
    buildUnits(await subsetOf(data, flags, work), flags.out, { ...flags, ...work, model }),
  );
  const clusters = model.centres.rows;
  printResult(flags, { store: flags.out, items: store.length, units, clusters, computed, reused }, () => [
    `${flags.out}: ${counted(store.length, 'item')}, ${counted(units, 'unit')} from ${counted(clusters, 'cluster')}`,
    `Computed ${formatCount(computed)}, reused ${formatCount(reused)}.`,
  ]);
}

async function writeVectors(path: string, model: Embedder, flags: Flags): Promise<void> {
  refuseFlags(flags, ['features', 'mergeRepeats'], model.kind);
  const transform = loadTransform(flags.transform);
  const data = openModelData(path);
  const { store, noSpeech, computed, reused } = await withWork(flags, async (work) =>
    buildEmbeddings(await subsetOf(data, flags, work), flags.out, { ...flags, ...work, model, transform }),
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

function run(path: string, flags: Flags): Promise<void> {
  const model = loadModel<Embedder | KMeans>(flags.model, ...EMBEDDER_KINDS, 'kmeans');
  return model.kind === 'kmeans' ? writeUnits(path, model, flags) : writeVectors(path, model, flags);
}

export function define(command: Command): void {
  command
    .argument(
      '<data>',
      'a store of statistics or features; for a transform or PPCA, a store or .npy of vectors',
    )
    .requiredOption('--model <file>', 'an i-vector, ISV, JFA, GMM, PPCA, transform or k-means model')
    .requiredOption('--out <store>', 'the store to write or bring up to date')
    .option('--transform <file>', 'a transform or PPCA model to apply to each vector afterwards')
    .option(
      '--relevance <frames>',
      "for a GMM, whose vector is its adapted means' offset (default: 16)",
      realNumber,
    )
    .addOption(
      new Option(
        '--features <what>',
        'for k-means: beside the units, keep their centres or the input',
      ).choices(['centres', 'input']),
    )
    .option('--merge-repeats', 'for k-means: write a run of one unit once, with its duration')
    .addOption(pruneFlag())
    .addOption(dtypeFlag('float32'))
    .addOption(jsonFlag())
    .action(run);
  addExamples(addSubsetFlags(addWorkFlags(command)), {
    'sonorant embed stats --model extractor.safetensors --out ivectors': 'An i-vector for each utterance',
    'sonorant embed features --model kmeans.safetensors --out units': 'A discrete unit for each frame',
    'sonorant embed xvectors --model lda.safetensors --out projected': 'Transform imported vectors',
  });
}
