import { Option, type Command } from 'commander';
import { files } from '../../../core/platform.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import type { Recogniser } from '../../../speakers/recogniser-model.js';
import { embedCorpus } from '../../../speakers/batch/embed-corpus.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import {
  addEncoderFlags,
  modelFlag,
  recogniserOf,
  type RecogniserFlags,
} from '../../flags/recogniser-flags.js';
import { refuseFlags, refuseGpu } from '../../flags/store-model-flags.js';
import { counted, formatCount } from '../../../core/text/text.js';
import type { KMeans } from '../../../models/kmeans/kmeans.js';
import { loadModel } from '../../../models/model-file.js';
import { isStatisticsStore } from '../../../models/statistics/statistics-store.js';
import { isMatrixSource } from '../../../em/frame-source.js';
import { buildEmbeddings } from '../../../extraction/vectors/build-embeddings.js';
import { buildUnits, type BuildUnitsOptions } from '../../../extraction/vectors/build-units.js';
import { EMBEDDER_KINDS, type Embedder } from '../../../extraction/vectors/embedders.js';
import { openModelData } from '../../../extraction/vectors/model-data.js';
import { addExamples, jsonFlag, realNumber } from '../../flags/flags.js';
import { dtypeFlag, exactFlag, loadTransform, pruneFlag } from '../../flags/model-flags.js';
import { addSubsetFlags, subsetOf, type SubsetFlags } from '../../flags/subset-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags
  extends
    Pick<BuildUnitsOptions, 'features' | 'mergeRepeats'>,
    RecogniserFlags,
    SubsetFlags,
    CorpusFlags,
    WorkFlags,
    JsonFlag {
  readonly speechOnly?: boolean;
  readonly skipBad?: boolean;
  readonly out: string;
  readonly transform?: string;
  readonly relevance?: number;
  readonly prune?: number;
  readonly exact?: boolean;
  readonly dtype: 'float32' | 'float64';
}

async function writeUnits(path: string, model: KMeans, flags: Flags): Promise<void> {
  refuseFlags(
    flags,
    ['transform', 'relevance', 'prune', 'exact'],
    flags.model ?? '',
    `does not go with this model, whose kind is ${model.kind}`,
  );
  refuseGpu(flags, path);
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
  refuseFlags(
    flags,
    ['features', 'mergeRepeats'],
    flags.model ?? '',
    `does not go with this model, whose kind is ${model.kind}`,
  );
  const transform = loadTransform(flags.transform);
  const data = openModelData(path);
  if (model.kind === 'transform' || model.kind === 'ppca' || isMatrixSource(data) || isStatisticsStore(data))
    refuseGpu(flags, path);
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

async function embedAudio(path: string, flags: Flags): Promise<void> {
  refuseFlags(
    flags,
    ['transform', 'relevance', 'prune', 'exact', 'features', 'mergeRepeats', 'subset'],
    path,
    'is for stores, and these are recordings',
  );
  const { speechOnly, skipBad } = flags;
  const { store, computed, reused, skipped } = await withWork(flags, async (work) => {
    const corpus = await readCorpus(path, { ...corpusOptionsOf(flags), ...work });
    return embedCorpus(await recogniserOf(flags, work), corpus, flags.out, { speechOnly, skipBad, ...work });
  });
  const [dimensions] = store.array().rowShape;
  printResult(flags, { store: flags.out, items: store.length, dimensions, computed, reused, skipped }, () => [
    `${flags.out}: ${counted(store.length, 'vector')} of ${counted(dimensions, 'dimension')}`,
    `Computed ${formatCount(computed)}, reused ${formatCount(reused)}, skipped ${formatCount(skipped.length)}.`,
  ]);
}

function run(path: string, flags: Flags): Promise<void> {
  const { model: file, encoder } = flags;
  const isFile =
    file !== undefined &&
    encoder === undefined &&
    files().stat(file)?.kind === 'file' &&
    !/\.onnx$/i.test(file);
  const model = isFile
    ? loadModel<Embedder | KMeans | Recogniser>(file, ...EMBEDDER_KINDS, 'kmeans', 'recogniser')
    : undefined;
  if (!model || model.kind === 'recogniser') return embedAudio(path, flags);
  refuseFlags(flags, ['speechOnly', 'skipBad'], path, 'is for recordings');
  return model.kind === 'kmeans' ? writeUnits(path, model, flags) : writeVectors(path, model, flags);
}

export function define(command: Command): void {
  command
    .argument(
      '<data>',
      'recordings; a store of statistics or features; or for a transform or PPCA, a store or .npy of vectors',
    )
    .addOption(
      modelFlag('for recordings: starter, neural or a recogniser; otherwise a model from `sonorant train`'),
    )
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
    .option('--speech-only', 'for a neural model: leave out silence and tones')
    .option('--skip-bad', 'for recordings: leave out bad files, instead of failing')
    .addOption(pruneFlag())
    .addOption(exactFlag())
    .addOption(dtypeFlag('float32'))
    .addOption(jsonFlag())
    .action(run);
  addExamples(addCorpusFlags(addSubsetFlags(addEncoderFlags(addWorkFlags(command)))), {
    'sonorant embed recordings/ --model neural --out embeddings': 'A neural embedding for each recording',
    'sonorant embed stats --model extractor.safetensors --out ivectors': 'An i-vector for each utterance',
    'sonorant embed features --model kmeans.safetensors --out units': 'A discrete unit for each frame',
    'sonorant embed xvectors --model lda.safetensors --out projected': 'Transform imported vectors',
  });
}
