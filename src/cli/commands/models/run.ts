import { Option, type Command } from 'commander';
import { files } from '../../../core/platform.js';
import { counted, formatCount, formatDuration } from '../../../core/text/text.js';
import { note, type WorkOptions } from '../../../core/work/work.js';
import type { Corpus } from '../../../corpus/corpus.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { formatPercent } from '../../../core/text/percent.js';
import { readTrialList } from '../../../evaluation/trials/read-trials.js';
import { runExperiment, type Experiment } from '../../../experiment/run-experiment.js';
import { MODEL_NAMES, SCORINGS } from '../../../speakers/training/recipe.js';
import type { RecogniserChoices } from '../../../speakers/training/train-recogniser.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag, seedFlag, wholeNumber } from '../../flags/flags.js';
import { exactFlag } from '../../flags/model-flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';
import { falseAcceptFlag } from '../../flags/decision-flags.js';
import { addEncoderFlags, recogniserOf, type RecogniserFlags } from '../../flags/recogniser-flags.js';
import { DEFAULT_FALSE_ACCEPT_RATE } from '../../../speakers/decisions/verdict.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags
  extends Omit<RecogniserChoices, 'model' | 'encoder'>, RecogniserFlags, CorpusFlags, WorkFlags, JsonFlag {
  readonly model?: RecogniserChoices['model'] | 'neural';
  readonly out: string;
  readonly enroll?: string;
  readonly test?: string;
  readonly trials?: string;
  readonly falseAcceptRate?: number;
}

const SAMPLE = { speakers: 45, utterances: 8, wordsPerUtterance: 4 };

async function writeSample(out: string, work: WorkOptions): Promise<string> {
  const folder = files().path.join(out, 'sample');
  note(work, `No corpus was given, so this runs on synthetic voices, written to ${folder}.`);
  return (await import('../../../corpus/writers/synthetic-corpus.js')).writeSyntheticCorpus(folder, SAMPLE);
}

async function run(path: string | undefined, flags: Flags, work: WorkOptions): Promise<Experiment> {
  const read = (name: string): Promise<Corpus> => readCorpus(name, { ...corpusOptionsOf(flags), ...work });
  const { out, model, components, rank, scoring, augment, exact, seed, skipBad, falseAcceptRate } = flags;
  const protocol = {
    enroll: flags.enroll === undefined ? undefined : await read(flags.enroll),
    test: flags.test === undefined ? undefined : await read(flags.test),
    trials:
      flags.trials === undefined
        ? undefined
        : readTrialList(flags.trials, { encoding: flags.encoding, onEvent: work.onEvent }),
  };
  const isNeural = model === 'neural' || flags.encoder !== undefined;
  const system = isNeural ? { encoder: await recogniserOf(flags, work) } : { model };
  const choices = { ...system, components, rank, scoring, augment, exact, seed, skipBad, falseAcceptRate };
  const corpus = await read(path ?? (await writeSample(out, work)));
  return runExperiment(corpus, { out, ...protocol, ...choices, synthetic: path === undefined, ...work });
}

function summary({ metrics, stages, files: paths }: Experiment, falseAcceptRate: number): string[] {
  const { eer, eerInterval, identification, atThreshold, parts, skipped } = metrics;
  const interval = eerInterval
    ? ` (95% interval ${formatPercent(eerInterval.low)} to ${formatPercent(eerInterval.high)})`
    : '';
  const rows = [
    ['System', metrics.system],
    [
      'Trained on',
      `${counted(parts.train.utterances, 'recording')} of ${counted(parts.train.speakers, 'speaker')}`,
    ],
    [
      'Tested on',
      `${formatCount(metrics.targetTrials)} same-speaker and ${counted(metrics.impostorTrials, 'impostor trial')}`,
    ],
    atThreshold && [
      'At the threshold',
      `${formatPercent(atThreshold.missRate)} of true speakers turned away, ${formatPercent(atThreshold.falseAcceptRate)} of impostors let in (set for ${formatPercent(falseAcceptRate)})`,
    ],
    ['Equal error rate', formatPercent(eer) + interval],
    identification && [
      'Identification accuracy',
      `${formatPercent(identification.accuracy)} of ${counted(identification.utterances, 'recording')}`,
    ],
    skipped.length > 0
      ? ['Skipped', `${counted(skipped.length, 'recording')}, listed in the report and the metrics`]
      : undefined,
    [
      'Time',
      stages.map(({ name, seconds }) => `${name.toLowerCase()} ${formatDuration(seconds)}`).join(', '),
    ],
    ['', ''],
    ['Report', paths.report],
    ['Model', paths.model],
    ['Scores', paths.scores],
    ['Metrics', paths.metrics],
    ['Cache', `${paths.cache} (sonorant clean removes it)`],
  ];
  return [
    ...alignColumns(rows.filter((row) => row !== undefined)),
    ...(metrics.synthetic
      ? ['', 'These voices are synthetic. For real figures, give a folder with a subfolder for each speaker.']
      : []),
    ...(metrics.heldOut === 'utterances'
      ? ['', 'Training heard the test speakers, so these figures are optimistic.']
      : []),
  ];
}

export function define(command: Command): void {
  command
    .argument(
      '[corpus]',
      'a folder with a subfolder for each speaker, or a manifest (default: synthetic voices)',
    )
    .option('--out <folder>', 'where the results go', 'sonorant-out')
    .option(
      '--enroll <corpus>',
      'recordings to enroll speakers from (default: part of the corpus is held out)',
    )
    .option('--test <corpus>', 'recordings to score against them')
    .option('--trials <file>', 'score only these trials: a Kaldi or VoxCeleb list')
    .addOption(
      new Option('--model <name>', 'what to train; neural fits only a back end (default: fusion)').choices([
        ...MODEL_NAMES,
        'neural',
      ]),
    )
    .option(
      '--components <n>',
      'Gaussians in the background model (default: what the data supports)',
      wholeNumber(1),
    )
    .option(
      '--rank <n>',
      "of i-vectors, ISV's channels or JFA's speakers (default: likewise)",
      wholeNumber(1),
    )
    .addOption(new Option('--scoring <name>', 'for gmm (default: linear)').choices(SCORINGS))
    .option('--no-augment', 'train on the recordings alone, without altered copies')
    .addOption(exactFlag())
    .option('--skip-bad', 'leave out bad files and record them, instead of failing')
    .addOption(falseAcceptFlag())
    .addOption(seedFlag())
    .addOption(jsonFlag());
  addCorpusFlags(addEncoderFlags(addWorkFlags(command))).action(
    async (path: string | undefined, flags: Flags) => {
      const experiment = await withWork(flags, (work) => run(path, flags, work));
      const { metrics, stages, files: paths } = experiment;
      printResult(flags, { ...metrics, det: undefined, stages, files: paths }, () =>
        summary(experiment, flags.falseAcceptRate ?? DEFAULT_FALSE_ACCEPT_RATE),
      );
    },
  );
  addExamples(command, {
    'sonorant run recordings/ --out results': 'Hold out some speakers, train on the rest, and write a report',
    'sonorant run train.csv --enroll enroll.csv --test test.csv --model ivector --out results':
      'A fixed protocol and model',
    'sonorant run vox2/ --test vox1/ --trials veri_test.txt --pattern "{speaker}/*/*" --out results':
      'A VoxCeleb trial list',
  });
}
