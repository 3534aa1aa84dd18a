// How `score` and `calibrate` treat a store.
import { Option, type Command } from 'commander';
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import type { DeviceOption } from '../../core/work/work.js';
import { loadModel } from '../../models/model-file.js';
import { MODEL_KINDS, type BuiltInModel } from '../../models/model-structure.js';
import { checkedRecogniser } from '../../speakers/load-recogniser.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import type { StoreModelOptions } from '../../speakers/stores/supplied-stores.js';
import { openStore } from '../../store/open-store.js';
import { realNumber, wholeNumber } from './flags.js';
import type { RecogniserFlags } from './recogniser-flags.js';

export interface StoreModelFlags extends Omit<StoreModelOptions, 'cohort'>, RecogniserFlags {
  readonly cohort?: string;
}

export function addStoreModelFlags(command: Command): Command {
  const options = [
    new Option('--cohort <store>', 'S-normalise against these speakers, such as the training set'),
    new Option('--cohort-top <n>', 'count only the highest cohort scores: adaptive S-norm').argParser(
      wholeNumber(2),
    ),
    new Option('--relevance <frames>', 'for a GMM or k-means: of MAP adaptation (default: 16)').argParser(
      realNumber,
    ),
    new Option('--normalise-length', 'for PLDA: scale vectors to the length that it expects, as Kaldi does'),
  ];
  for (const option of options)
    command.addOption(option.helpGroup('Stores, with any --model from `sonorant train` (default: cosines):'));
  return command;
}

/** Refuses flags that would be ignored. `names` are those of their options. */
export function refuseFlags<Flags extends object>(
  flags: Flags,
  names: readonly (keyof Flags & string)[],
  where: string,
  why: string,
): void {
  const stray = names.find((name) => flags[name] !== undefined);
  if (stray)
    throw new SonorantError('bad-option', {
      where,
      problem: `\`${stray}\` ${why}.`,
      remedy: 'Leave it out.',
    });
}

/** For a job that has no part for a GPU. */
export function refuseGpu({ device = 'cpu' }: DeviceOption, where: string): void {
  if (device !== 'cpu')
    refuseFlags({ device }, ['device'], where, 'would do nothing, as all of this work is on the CPU');
}

export function refuseStoreFlags(flags: StoreModelFlags, path: string): void {
  refuseFlags(
    flags,
    ['cohort', 'cohortTop', 'relevance', 'normaliseLength'],
    path,
    'is for stores, and these are recordings',
  );
}

export function storeModelOf(
  flags: StoreModelFlags,
  path: string,
): [BuiltInModel | Recogniser | undefined, StoreModelOptions] {
  const { model: file, cohortTop, relevance, normaliseLength } = flags;
  refuseFlags(flags, ['encoder', 'detector'], path, 'is for recordings, and this is a store');
  refuseGpu(flags, path);
  if ((file === 'neural' || file === 'starter') && files().stat(file)?.kind !== 'file') {
    throw new SonorantError('bad-option', {
      where: path,
      problem: `This is a store, and the ${file} model works on recordings.`,
      remedy: 'Give the recordings, or leave out --model to compare stored vectors by their cosine.',
    });
  }
  const options = {
    cohort: flags.cohort === undefined ? undefined : openStore(flags.cohort),
    cohortTop,
    relevance,
    normaliseLength,
  };
  if (file === undefined) return [undefined, options];
  const model = loadModel<BuiltInModel | Recogniser>(file, ...MODEL_KINDS, 'recogniser');
  return [model.kind === 'recogniser' ? checkedRecogniser(model, file) : model, options];
}
