// Each stage checks its own memory and disk when it starts. This looks ahead, so that hours of features are not computed
// for a model that could never be trained.
import { files } from '../../core/platform.js';
import { checkCapacity } from '../../core/work/capacity.js';
import type { WorkOptions } from '../../core/work/work.js';
import { featureShape } from '../../features/compute-features.js';
import { checkSubspaceCapacity } from '../../models/factors/subspace-capacity.js';
import { listIfThere } from '../../store/store-folder.js';
import type { CorpusAudit } from '../../corpus/audit/audit-corpus.js';
import { SPEECH_SHARE } from '../../extraction/features/extraction-size.js';
import type { BranchRecipe } from './recipe.js';

export interface CapacityOptions extends WorkOptions {
  readonly cache: string;
  readonly components?: number;
  readonly rank?: number;
}

/** Refuses a training that cannot fit. Sizes that the data will choose count as the least. */
export function checkRecogniserCapacity(
  { seconds, utterances }: Pick<CorpusAudit, 'seconds' | 'utterances'>,
  recipes: readonly BranchRecipe[],
  options: CapacityOptions,
): void {
  const { cache, components = 1, rank } = options;
  let [featureBytes, statisticsBytes] = [0, 0];
  for (const { features, systems } of recipes) {
    const rate = features.sampleRate as number;
    const { rows, cols: dimensions } = featureShape(features, Math.round(seconds * rate), rate);
    const versions = Math.max(...systems.map(({ copies }) => copies)) + 1;
    const rowBytes = Float32Array.BYTES_PER_ELEMENT * dimensions * versions;
    featureBytes += SPEECH_SHARE * rows * rowBytes;
    if (systems.every(({ kind }) => kind.startsWith('gmm'))) continue;
    statisticsBytes = Math.max(statisticsBytes, utterances * components * rowBytes);
    if (rank === undefined) continue;
    const supported = Math.min(rank, utterances * versions, components * dimensions);
    checkSubspaceCapacity({ components, dimensions, rank: supported }, options);
  }
  // A resumed run already holds an unknown part of this, so its stages judge for themselves.
  const isResumed = listIfThere(cache).some(
    (name) => files().stat(files().path.join(cache, name))?.kind === 'folder',
  );
  if (isResumed) return;
  const disk = { path: cache, bytes: featureBytes + statisticsBytes };
  checkCapacity(
    'Training a recogniser',
    { disk, smaller: 'Pass `augment: false`, lower `components`' },
    options,
  );
}
