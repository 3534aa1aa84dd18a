import type { Command } from 'commander';
import { fingerprint } from '../../../core/fingerprint.js';
import { files } from '../../../core/platform.js';
import { counted } from '../../../core/text/text.js';
import type { EmResult } from '../../../em/contract.js';
import { MODEL_FORMAT, saveModel } from '../../../models/model-file.js';
import { openModelData, readSpeakerLabels, trainedOn } from '../../../extraction/vectors/model-data.js';
import { claimCacheFolder } from '../../../store/cache/cache-folder.js';
import { removeCache } from '../../../store/cache/empty-cache.js';
import { recordFormatOf } from '../../../store/records/record-file.js';
import { addExamples, jsonFlag, realNumber, textOptionsOf, wholeNumber } from '../../flags/flags.js';
import { addSubsetFlags, subsetOf, type SubsetFlags } from '../../flags/subset-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import {
  DATA_KINDS,
  TRAINERS,
  type Trainer,
  type TrainerFiles,
  type TrainerOptions,
} from '../../trainers.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends TrainerFiles, TrainerOptions, SubsetFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly labels?: string;
}

function describeProgress({ history = [], converged }: Partial<EmResult<unknown>>): string[] {
  const last = history.at(-1);
  if (!last) return [];
  const reason = converged ? 'converged' : 'stopped at the cap';
  return [
    `${counted(history.length, 'iteration')}, ${reason}. The last objective was ${last.objective.toPrecision(7)}.`,
  ];
}

async function run(trainer: Trainer, path: string, flags: Flags): Promise<void> {
  const data = openModelData(path);
  const speakers =
    flags.labels === undefined ? flags.speakers : readSpeakerLabels(flags.labels, data, textOptionsOf(flags));
  // Check the output path before training, so that a conflict wastes no work.
  files()
    .createOutput(flags.out, { isOurs: (existing) => recordFormatOf(existing) === MODEL_FORMAT.name })
    .abort();
  const checkpoints = flags.checkpoints ?? `${flags.out}.checkpoints`;
  const release = claimCacheFolder(checkpoints);
  let isSaved = false;
  try {
    const { model, ...progress } = await withWork(flags, async (work) => {
      const chosen = await subsetOf(data, flags, work);
      const trained = await trainer.train(chosen, flags, { ...flags, ...work, speakers, checkpoints });
      const whole = trainedOn(data);
      const stamp = 'items' in chosen ? { ...whole, data: fingerprint([whole.data, chosen.items]) } : whole;
      return { ...trained, model: { ...trained.model, trainedOn: stamp } };
    });
    saveModel(flags.out, model);
    isSaved = true;
    printResult(flags, { model: flags.out, kind: model.kind, ...progress }, () => [
      `${flags.out}: ${model.kind}`,
      ...describeProgress(progress),
    ]);
  } finally {
    release();
    const isNeeded =
      !isSaved &&
      files()
        .list(checkpoints)
        .some((name) => name.endsWith('.safetensors'));
    if (flags.checkpoints === undefined && !isNeeded) removeCache(checkpoints);
  }
}

export function define(command: Command): void {
  for (const [name, trainer] of Object.entries(TRAINERS)) {
    const own = command
      .command(name)
      .summary(trainer.summary)
      .description(trainer.summary)
      .argument('<data>', DATA_KINDS[trainer.data])
      .requiredOption('--out <file>', 'the model to write, as safetensors');
    for (const flag of trainer.flags()) own.addOption(flag);
    if (trainer.iterations !== undefined) {
      own
        .option('--iterations <n>', `the most to run (default: ${trainer.iterations})`, wholeNumber())
        .option(
          '--tolerance <x>',
          'stop when the objective changes by this fraction or less (default: 1e-5)',
          realNumber,
        )
        .option(
          '--checkpoints <folder>',
          'keep progress here (default: OUT.checkpoints, until the model is saved)',
        );
    }
    addSubsetFlags(addWorkFlags(own.addOption(jsonFlag()))).action((path: string, flags: Flags) =>
      run(trainer, path, flags),
    );
    addExamples(own, {
      [`sonorant train ${name} ${trainer.example} --out ${name}.safetensors`]: trainer.summary,
    });
  }
  addExamples(command, {
    'sonorant train gmm features --components 64 --out ubm.safetensors': 'A background model',
    'sonorant train kmeans features --subset splits/train.csv --components 100 --out units.safetensors':
      'On one split of a store',
    'sonorant train ivector stats --ubm ubm.safetensors --out extractor.safetensors': 'An i-vector extractor',
    'sonorant train plda --help': "One model's options",
  });
}
