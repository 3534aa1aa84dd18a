// Each model that `sonorant train` knows: its flags, and the library call that they become.
import { Option } from 'commander';
import { SonorantError } from '../core/errors.js';
import { splitNames } from '../core/text/text.js';
import type { EmOptions, EmResult } from '../em/contract.js';
import { isMatrixSource, type FrameSource, type StoreSubset } from '../em/frame-source.js';
import { fitTransform, TRANSFORM_NAMES, type TransformName } from '../models/backend/fit-transform.js';
import type { FullGmm } from '../models/full-gmm/full-gmm.js';
import { trainFullGmm } from '../models/full-gmm/train-full-gmm.js';
import { adaptGmm } from '../models/gmm/adapt-gmm.js';
import type { Gmm } from '../models/gmm/gmm.js';
import { trainGmm } from '../models/gmm/train-gmm.js';
import type { IvectorExtractor } from '../models/ivector/ivector.js';
import { trainIvector } from '../models/ivector/train-ivector.js';
import type { Isv, Jfa } from '../models/jfa/jfa.js';
import { trainIsv } from '../models/jfa/train-isv.js';
import { trainJfa } from '../models/jfa/train-jfa.js';
import type { KMeans } from '../models/kmeans/kmeans.js';
import { trainKMeans } from '../models/kmeans/train-kmeans.js';
import { loadModel, type AnyModel } from '../models/model-file.js';
import type { Plda, SubspacePlda } from '../models/plda/plda.js';
import { trainPlda } from '../models/plda/train-plda.js';
import { trainSubspacePlda } from '../models/plda/train-subspace-plda.js';
import type { Ppca } from '../models/ppca/ppca.js';
import { trainPpca } from '../models/ppca/train-ppca.js';
import type { SpeakerLabels } from '../models/speaker-labels.js';
import type { Ubm } from '../models/statistics/ubm.js';
import { checkSameFeatures } from '../extraction/vectors/model-data.js';
import type { Store } from '../store/store.js';
import { realNumber, seedFlag, wholeNumber } from './flags/flags.js';
import { exactFlag, loadTransform, pruneFlag } from './flags/model-flags.js';
import { deviceFlag } from './flags/work-flags.js';

/** Flags that name files. Every other flag is the library's option of the same name, and passes straight through. */
export interface TrainerFiles {
  readonly start?: string;
  readonly ubm: string;
  readonly transform?: string;
  readonly steps: TransformName[];
}

export type TrainerOptions = EmOptions & { readonly speakers?: SpeakerLabels };

export interface Trainer {
  readonly summary: string;
  readonly data: keyof typeof DATA_KINDS;
  /** The default cap. A closed form has none. */
  readonly iterations?: number;
  readonly flags: () => Option[];
  /** What follows the model's name in an example. */
  readonly example: string;
  train(
    data: FrameSource,
    files: TrainerFiles,
    options: TrainerOptions,
  ): Promise<Pick<EmResult<AnyModel>, 'model'>>;
}

export const DATA_KINDS = {
  frames: 'a store of features, or a .npy matrix with a frame in each row',
  statistics: 'a store from `sonorant stats`',
  vectors: 'a store of embeddings, or a .npy matrix with a vector in each row',
};

const count = (flag: string, help: string, least = 1): Option =>
  new Option(`${flag} <n>`, help).argParser(wholeNumber(least));
const real = (flag: string, help: string): Option => new Option(`${flag} <x>`, help).argParser(realNumber);
const start = (): Option => new Option('--start <model>', 'a saved model to go on from');
const ubm = (): Option => new Option('--ubm <model>', 'the background model').makeOptionMandatory();
const components = (): Option[] => [
  count('--components', 'how many, unless --start is given'),
  start(),
  seedFlag(),
];
const floor = (): Option =>
  real('--variance-floor', "least variance, as a fraction of the data's (default: 0.001)");
const update = (usual: string): Option =>
  new Option('--update <list>', `what changes, of weights,means,variances (default: ${usual})`).argParser(
    splitNames,
  );
const divergence = (): Option =>
  new Option('--no-minimum-divergence', "leave the factors' prior unfitted: plain EM");
const factors = (): Option[] => [
  ubm(),
  start(),
  seedFlag(),
  real('--task-memory', "bytes for a large model's tasks (default: 3e8)"),
  exactFlag(),
];
const relevance = (): Option => real('--relevance', 'sets D to sqrt(variance / relevance) (default: 4)');
const speakerColumn = (): Option =>
  new Option('--speakers <column>', "the store's column of speakers (default: speaker)");
const speakers = (): Option[] => [
  speakerColumn(),
  new Option('--labels <file>', 'the speakers of a .npy matrix, a line for each row').conflicts('speakers'),
];
const shrinkage = (): Option =>
  new Option(
    '--shrinkage <x>',
    'move covariances towards the identity: 0 to 1, or auto (default: 0)',
  ).argParser((text) => (text === 'auto' ? text : realNumber(text)));
const plda = (): Option[] => [
  ...speakers(),
  new Option('--transform <model>', 'apply this first, and keep it'),
  shrinkage(),
  start(),
];

function startOf<Model extends AnyModel>(
  { start: path }: TrainerFiles,
  ...kinds: Model['kind'][]
): Model | undefined {
  return path === undefined ? undefined : loadModel<Model>(path, ...kinds);
}

function statistics(data: FrameSource): Store | StoreSubset {
  if (!isMatrixSource(data)) return data;
  throw new SonorantError('bad-option', {
    problem: 'This model trains on statistics, not on a plain matrix.',
    remedy: 'Compute them with `sonorant stats --ranges FILE` or `--per row`, and give that store.',
  });
}

export const TRAINERS: Readonly<Record<string, Trainer>> = {
  kmeans: {
    summary: 'k-means, started by k-means++.',
    data: 'frames',
    iterations: 50,
    flags: components,
    example: 'frames.npy --components 100',
    train: (data, files, options) =>
      trainKMeans(data, { ...options, start: startOf<KMeans>(files, 'kmeans') }),
  },
  gmm: {
    summary: 'A GMM with diagonal covariances, such as a background model.',
    data: 'frames',
    iterations: 50,
    flags: () => [
      ...components(),
      new Option('--initialise <how>', 'how to start (default: kmeans)').choices(['kmeans', 'split']),
      update('all'),
      floor(),
      real('--min-frames', 'replace a component with fewer frames (default: 2)'),
      pruneFlag('0.01, or 0 under 32 components'),
      deviceFlag(),
    ],
    example: 'features --components 64',
    train: (data, files, options) => trainGmm(data, { ...options, start: startOf<Gmm>(files, 'gmm') }),
  },
  'full-gmm': {
    summary: 'A GMM with full covariances.',
    data: 'frames',
    iterations: 50,
    flags: () => [
      ...components(),
      floor(),
      real('--min-frames', 'freeze a component with fewer (default: dimensions + 1)'),
      pruneFlag('0'),
      deviceFlag(),
    ],
    example: 'features --start ubm.safetensors --iterations 4',
    train: (data, files, options) =>
      trainFullGmm(data, { ...options, start: startOf<Gmm | FullGmm>(files, 'gmm', 'full-gmm') }),
  },
  map: {
    summary: 'A background model adapted to the data by MAP.',
    data: 'frames',
    iterations: 1,
    flags: () => [
      ubm(),
      real('--relevance', 'frames at which a component moves half way (default: 16)'),
      real('--alpha', 'instead, the fraction of the way that every component moves'),
      update('means'),
      floor(),
      deviceFlag(),
    ],
    example: 'anna-features --ubm ubm.safetensors',
    train(data, files, options) {
      const prior = loadModel<Gmm>(files.ubm, 'gmm');
      checkSameFeatures(prior, data);
      return adaptGmm(prior, data, options);
    },
  },
  ivector: {
    summary: 'An i-vector extractor.',
    data: 'statistics',
    iterations: 10,
    flags: () => [
      ...factors(),
      count('--rank', 'the length of an i-vector (default: 100)'),
      divergence(),
      new Option('--update-variances', 'also train residual variances; needs `stats --second`'),
      real('--variance-floor', "least residual variance, as a fraction of the UBM's (default: 0.1)"),
    ],
    example: 'stats --ubm ubm.safetensors --rank 100',
    train: (data, files, options) =>
      trainIvector(statistics(data), {
        ...options,
        ubm: loadModel<Ubm>(files.ubm, 'gmm', 'full-gmm'),
        start: startOf<IvectorExtractor>(files, 'ivector'),
      }),
  },
  isv: {
    summary: 'Inter-session variability.',
    data: 'statistics',
    iterations: 10,
    flags: () => [...factors(), speakerColumn(), count('--rank', 'the rank of U (default: 50)'), relevance()],
    example: 'stats --ubm ubm.safetensors --rank 40',
    train: (data, files, options) =>
      trainIsv(statistics(data), {
        ...options,
        ubm: loadModel<Gmm>(files.ubm, 'gmm'),
        start: startOf<Isv | Jfa>(files, 'isv', 'jfa'),
      }),
  },
  jfa: {
    summary: 'Joint factor analysis: V, then U, then D.',
    data: 'statistics',
    iterations: 10,
    flags: () => [
      ...factors(),
      speakerColumn(),
      count('--speaker-rank', 'the rank of V (default: 50)'),
      count('--channel-rank', 'the rank of U (default: 50)'),
      relevance(),
      real('--diagonal-floor', 'least D, as a fraction of what the relevance gives (default: 1)'),
      divergence(),
    ],
    example: 'stats --ubm ubm.safetensors --speaker-rank 30 --channel-rank 20',
    train: (data, files, options) =>
      trainJfa(statistics(data), {
        ...options,
        ubm: loadModel<Gmm>(files.ubm, 'gmm'),
        start: startOf<Isv | Jfa>(files, 'isv', 'jfa'),
      }),
  },
  transform: {
    summary: 'A chain of whitening, length normalisation, LDA and WCCN.',
    data: 'vectors',
    flags: () => [
      new Option('--steps <list>', `in order, from ${TRANSFORM_NAMES.join(',')}`)
        .argParser(splitNames)
        .makeOptionMandatory(),
      ...speakers(),
      count('--dimensions', 'how many LDA keeps (default: all that separate speakers)'),
      new Option('--no-centre', 'leave the mean in place at whitening, LDA and WCCN'),
      shrinkage(),
    ],
    example: 'ivectors --steps lda,length --dimensions 40',
    train: async (data, { steps }, options) => ({ model: await fitTransform(data, { ...options, steps }) }),
  },
  plda: {
    summary: 'Two-covariance PLDA, as in Kaldi.',
    data: 'vectors',
    iterations: 10,
    flags: plda,
    example: 'xvectors.npy --labels speakers.txt --transform lda.safetensors',
    train: (data, files, options) =>
      trainPlda(data, {
        ...options,
        transform: loadTransform(files.transform),
        start: startOf<Plda>(files, 'plda'),
      }),
  },
  'subspace-plda': {
    summary: 'PLDA with speaker and channel subspaces.',
    data: 'vectors',
    iterations: 50,
    flags: () => [
      ...plda(),
      count('--speaker-rank', 'the rank of F (default: all that the speakers support)'),
      count('--channel-rank', 'the rank of G (default: half the dimensions)', 0),
      divergence(),
    ],
    example: 'ivectors --speaker-rank 40 --channel-rank 20',
    train: (data, files, options) =>
      trainSubspacePlda(data, {
        ...options,
        transform: loadTransform(files.transform),
        start: startOf<SubspacePlda>(files, 'subspace-plda'),
      }),
  },
  ppca: {
    summary: 'Probabilistic PCA.',
    data: 'frames',
    iterations: 50,
    flags: () => [count('--rank', 'the dimensions to keep, unless --start is given'), start(), seedFlag()],
    example: 'supervectors --rank 50',
    train: (data, files, options) => trainPpca(data, { ...options, start: startOf<Ppca>(files, 'ppca') }),
  },
};
