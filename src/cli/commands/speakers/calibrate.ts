import type { Command } from 'commander';
import { formatPercent } from '../../../core/text/percent.js';
import { counted, formatCount } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import type { RateInterval } from '../../../evaluation/rates/rate-interval.js';
import { createRecordOutput, MODEL_FORMAT, saveModel } from '../../../models/model-file.js';
import {
  calibrateRecogniser,
  type CalibratedRecogniser,
} from '../../../speakers/training/calibrate-recogniser.js';
import { removeCache } from '../../../store/cache/empty-cache.js';
import { isStore } from '../../../store/description.js';
import { openStore } from '../../../store/open-store.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { falseAcceptFlag } from '../../flags/decision-flags.js';
import { addExamples, jsonFlag, seedFlag } from '../../flags/flags.js';
import { addEncoderFlags, modelFlag, recogniserOf } from '../../flags/recogniser-flags.js';
import {
  addStoreModelFlags,
  refuseStoreFlags,
  storeModelOf,
  type StoreModelFlags,
} from '../../flags/store-model-flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';

interface Flags extends StoreModelFlags, CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly falseAcceptRate?: number;
  readonly seed: number;
  readonly skipBad?: boolean;
}

async function calibrate(path: string, flags: Flags, work: WorkOptions): Promise<CalibratedRecogniser> {
  const { falseAcceptRate, seed, skipBad } = flags;
  const asked = { falseAcceptRate, seed, skipBad, ...work };
  if (isStore(path)) {
    const [model, options] = storeModelOf(flags, path);
    return calibrateRecogniser(model, openStore(path), { ...options, ...asked });
  }
  refuseStoreFlags(flags, path);
  const model = await recogniserOf(flags, work);
  const cache = `${flags.out}.sonorant-cache`;
  const calibrated = await calibrateRecogniser(
    model,
    await readCorpus(path, { ...corpusOptionsOf(flags), ...work }),
    { cache, ...asked },
  );
  removeCache(cache);
  return calibrated;
}

const withInterval = ({ rate, low, high }: Omit<RateInterval, 'trials'>): string =>
  `${formatPercent(rate)} (${formatPercent(low)} to ${formatPercent(high)})`;

async function run(path: string, flags: Flags): Promise<void> {
  createRecordOutput(flags.out, MODEL_FORMAT).abort();
  const { recogniser, ...figures } = await withWork(flags, (work) => calibrate(path, flags, work));
  saveModel(flags.out, recogniser);
  const { speakers, targetTrials, impostorTrials, eer, eerInterval, falseAcceptRate, lone, gallery } =
    figures;
  printResult(flags, { file: flags.out, ...figures }, () => [
    `Calibrated on ${counted(speakers, 'speaker')}: ${formatCount(targetTrials)} same-speaker and ${counted(impostorTrials, 'impostor trial')}.`,
    `The equal error rate is ${eerInterval ? withInterval({ rate: eer, ...eerInterval }) : formatPercent(eer)}. Intervals are 95%.`,
    '',
    ...alignColumns([
      [
        `With ${formatPercent(falseAcceptRate)} asked for`,
        'Strangers accepted',
        'True speakers not accepted',
      ],
      ['One person enrolled', withInterval(lone.falseAccepts), withInterval(lone.misses)],
      ['Half of them enrolled', withInterval(gallery.falseAccepts), withInterval(gallery.misses)],
    ]),
    '',
    `Wrote ${flags.out}. Give it as --model; speakers who are enrolled already still work.`,
  ]);
}

export function define(command: Command): void {
  command
    .argument(
      '<corpus>',
      'recordings that name their speakers, or a store of their vectors, statistics or features',
    )
    .option('--out <file>', 'the calibrated model', 'calibrated.safetensors')
    .addOption(modelFlag())
    .addOption(falseAcceptFlag())
    .option('--skip-bad', 'leave out bad files, instead of failing')
    .addOption(seedFlag())
    .addOption(jsonFlag());
  addCorpusFlags(addStoreModelFlags(addEncoderFlags(addWorkFlags(command)))).action(run);
  addExamples(command, {
    'sonorant calibrate calls/ --model neural --out phone.safetensors':
      'Fit the neural encoder to your own calls, and see its error rates',
    'sonorant calibrate dev-xvectors --model plda.safetensors --cohort train-xvectors':
      'Make a recogniser of a back end, for `score --decide`',
  });
}
