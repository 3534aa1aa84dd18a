import { basename, extname } from 'node:path';
import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { files } from '../../../core/platform.js';
import { formatPercent } from '../../../core/text/percent.js';
import { counted, formatCount } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import type { Corpus } from '../../../corpus/corpus.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { equalErrorRate } from '../../../evaluation/rates/error-curve.js';
import { readTrialList, type TrialList } from '../../../evaluation/trials/read-trials.js';
import { writeScores } from '../../../evaluation/trials/write-scores.js';
import type { Gmm } from '../../../models/gmm/gmm.js';
import { loadModel } from '../../../models/model-file.js';
import { scoreCorpus, type ScoredCorpus } from '../../../speakers/batch/score-corpus.js';
import { scoreAdapted } from '../../../speakers/stores/score-adapted.js';
import { scoreStores } from '../../../speakers/stores/score-stores.js';
import { removeCache } from '../../../store/cache/empty-cache.js';
import { isStore } from '../../../store/description.js';
import { openStore } from '../../../store/open-store.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addDecisionFlags, backgroundOf, type DecisionFlags } from '../../flags/decision-flags.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { addEncoderFlags, detectorFlag, modelFlag, recogniserOf } from '../../flags/recogniser-flags.js';
import { SPEAKERS_FILE, speakersFlag, speakersOf, type SpeakerFlags } from '../../flags/speaker-flags.js';
import {
  addStoreModelFlags,
  refuseFlags,
  refuseGpu,
  refuseStoreFlags,
  storeModelOf,
  type StoreModelFlags,
} from '../../flags/store-model-flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';
import { printResult, type JsonFlag } from '../../print.js';

interface Flags extends SpeakerFlags, DecisionFlags, StoreModelFlags, CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly enroll?: string;
  readonly trials?: string;
  readonly ubm?: string;
  readonly decide?: boolean;
  readonly skipBad?: boolean;
}

type Scored = Pick<ScoredCorpus, 'trials' | 'skipped'>;

function scoreStore(
  path: string,
  flags: Flags,
  trials: TrialList | undefined,
  { onEvent }: WorkOptions,
): Scored['trials'] {
  const { model, ubm, skipBad, decide, falseAcceptRate, threshold } = flags;
  refuseFlags(flags, ['background'], path, 'is for recordings, and this is a store');
  if (model !== undefined && ubm !== undefined) {
    refuseFlags(
      flags,
      ['enroll', 'trials', 'cohort', 'decide'],
      model,
      "does not go with one speaker's own model",
    );
    refuseGpu(flags, path);
    const [adapted, background] = [model, ubm].map((file) => loadModel<Gmm>(file, 'gmm'));
    return scoreAdapted(basename(model, extname(model)), adapted, background, openStore(path), { onEvent });
  }
  refuseFlags(flags, ['ubm'], path, 'needs a --model that was adapted from it');
  if (flags.enroll === undefined && !trials) {
    throw new SonorantError('bad-option', {
      where: path,
      problem: 'This is a store, and nothing says who is enrolled.',
      remedy:
        'Give --enroll with a store of the same kind, or --trials. For a model from `sonorant train map`, give its --ubm.',
    });
  }
  const [backend, options] = storeModelOf(flags, path);
  const asked = { trials, skipBad, decide, falseAcceptRate, threshold, onEvent };
  return scoreStores(openStore(flags.enroll ?? path), openStore(path), { backend, ...options, ...asked });
}

async function scoreAudio(
  path: string,
  flags: Flags,
  trials: TrialList | undefined,
  work: WorkOptions,
): Promise<Scored> {
  const { skipBad, decide, falseAcceptRate, threshold } = flags;
  const read = (name: string): Promise<Corpus> => readCorpus(name, { ...corpusOptionsOf(flags), ...work });
  refuseStoreFlags(flags, path);
  refuseFlags(flags, ['ubm'], path, 'is for stores, and these are recordings');
  if (!decide)
    refuseFlags(flags, ['falseAcceptRate', 'threshold', 'background'], path, 'does nothing without --decide');
  const recogniser = await recogniserOf(flags, work);
  const test = await read(path);
  // As in run, a list with nobody enrolled names recordings of the test corpus on both sides.
  const isPairs = trials && flags.speakers === SPEAKERS_FILE && !files().stat(SPEAKERS_FILE);
  const enroll =
    flags.enroll !== undefined ? await read(flags.enroll) : isPairs ? test : speakersOf(flags, recogniser);
  const others = decide ? await backgroundOf(flags, recogniser, work, corpusOptionsOf(flags)) : undefined;
  const cache = `${flags.out}.sonorant-cache`;
  const scored = await scoreCorpus(recogniser, {
    enroll,
    test,
    trials,
    cache,
    skipBad,
    decide,
    falseAcceptRate,
    threshold,
    others,
    ...work,
  });
  removeCache(cache);
  return scored;
}

function countWords(words: readonly (string | undefined)[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const word of words) if (word !== undefined) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}

const listCounts = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([word, count]) => `${formatCount(count)} ${word}`)
    .join(', ');

async function run(path: string, flags: Flags): Promise<void> {
  files().createOutput(flags.out).abort();
  const { trials, skipped } = await withWork(flags, async (work) => {
    const reading = { encoding: flags.encoding, onEvent: work.onEvent };
    const list = flags.trials === undefined ? undefined : readTrialList(flags.trials, reading);
    return isStore(path)
      ? { trials: scoreStore(path, flags, list, work), skipped: [] }
      : scoreAudio(path, flags, list, work);
  });
  writeScores(flags.out, trials);
  const { scores, isTarget } = trials;
  const eer =
    isTarget?.includes(0) && isTarget.includes(1) ? equalErrorRate({ scores, isTarget }) : undefined;
  const decisions = trials.decisions && { accept: 0, reject: 0, unsure: 0, ...countWords(trials.decisions) };
  const reasons = trials.reasons && countWords(trials.reasons);
  printResult(flags, { file: flags.out, trials: scores.length, eer, decisions, reasons, skipped }, () => [
    `Wrote ${counted(scores.length, 'score')} to ${flags.out}.`,
    ...(decisions
      ? [
          `Decisions: ${listCounts(decisions)}${reasons && decisions.unsure > 0 ? ` (${listCounts(reasons)})` : ''}.`,
        ]
      : []),
    ...(eer === undefined
      ? []
      : [`The equal error rate is ${formatPercent(eer)}. \`sonorant eval\` says more.`]),
  ]);
}

export function define(command: Command): void {
  command
    .argument('<test>', 'a corpus of recordings, or a store of vectors, statistics or features')
    .requiredOption('--out <file>', 'the scores: speaker, utterance and score, tab-separated')
    .addOption(modelFlag())
    .addOption(detectorFlag())
    .addOption(speakersFlag())
    .addOption(
      new Option('--enroll <corpus>', 'enroll from this corpus or store instead').conflicts('speakers'),
    )
    .option('--trials <file>', 'score only these trials: a Kaldi or VoxCeleb list')
    .option('--decide', 'add a fourth column: accept, reject or unsure');
  addDecisionFlags(command)
    .option(
      '--ubm <model>',
      "for a store: --model is one speaker's, adapted from this by `sonorant train map`",
    )
    .option('--skip-bad', 'leave out bad files and their trials, instead of failing')
    .addOption(jsonFlag());
  addCorpusFlags(addStoreModelFlags(addEncoderFlags(addWorkFlags(command)))).action(run);
  addExamples(command, {
    'sonorant score calls/ --decide --out scores.txt': 'Every enrolled speaker against every recording',
    'sonorant score test.csv --enroll enroll.csv --model neural --out scores.txt':
      'Enroll and score in one go',
    'sonorant score xvectors --trials veri_test.txt --model plda.safetensors --cohort train --out scores.txt':
      'A trial list over stored vectors, S-normalised',
    'sonorant score test-stats --enroll enroll-stats --model isv.safetensors --out scores.txt':
      'Statistics, by ISV, JFA or a background model',
  });
}
