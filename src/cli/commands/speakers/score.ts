import { Option, type Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { files } from '../../../core/platform.js';
import { counted } from '../../../core/text/text.js';
import type { WorkOptions } from '../../../core/work/work.js';
import type { Corpus } from '../../../corpus/corpus.js';
import { readCorpus } from '../../../corpus/read-corpus.js';
import { equalErrorRate } from '../../../evaluation/rates/error-curve.js';
import { formatPercent } from '../../../core/text/percent.js';
import { readTrialList, type TrialList } from '../../../evaluation/trials/read-trials.js';
import { writeScores } from '../../../evaluation/trials/write-scores.js';
import { BACKEND_KINDS, type Backend } from '../../../models/score-vectors.js';
import { loadModel } from '../../../models/model-file.js';
import { scoreStores } from '../../../speakers/batch/score-stores.js';
import { scoreCorpus, type ScoredCorpus } from '../../../speakers/batch/score-corpus.js';
import { isStore } from '../../../store/description.js';
import { removeCache } from '../../../store/cache/empty-cache.js';
import { openStore } from '../../../store/open-store.js';
import { addCorpusFlags, corpusOptionsOf, type CorpusFlags } from '../../flags/corpus-flags.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import {
  modelFlag,
  recogniserOf,
  SPEAKERS_FILE,
  speakersFlag,
  speakersOf,
  type SpeakerFlags,
} from '../../flags/speaker-flags.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends SpeakerFlags, CorpusFlags, WorkFlags, JsonFlag {
  readonly out: string;
  readonly enroll?: string;
  readonly trials?: string;
  readonly normaliseLength?: boolean;
  readonly skipBad?: boolean;
}

type Scored = Pick<ScoredCorpus, 'trials' | 'skipped'>;

function scoreVectors(path: string, flags: Flags, trials: TrialList | undefined, work: WorkOptions): Scored {
  if (flags.enroll === undefined && !trials) {
    throw new SonorantError('bad-option', {
      where: path,
      problem: 'This is a store, and nothing says who is enrolled.',
      remedy: 'Give --enroll with a store of vectors, or --trials.',
    });
  }
  const backend = flags.model === undefined ? undefined : loadModel<Backend>(flags.model, ...BACKEND_KINDS);
  const { normaliseLength, skipBad } = flags;
  const options = { backend, trials, normaliseLength, skipBad, onEvent: work.onEvent };
  return { trials: scoreStores(openStore(flags.enroll ?? path), openStore(path), options), skipped: [] };
}

async function scoreAudio(
  path: string,
  flags: Flags,
  trials: TrialList | undefined,
  work: WorkOptions,
): Promise<Scored> {
  const read = (name: string): Promise<Corpus> => readCorpus(name, { ...corpusOptionsOf(flags), ...work });
  if (flags.normaliseLength) {
    throw new SonorantError('bad-option', {
      where: path,
      problem: '--normalise-length is for stores of vectors, and these are recordings.',
      remedy: 'Leave it out.',
    });
  }
  const recogniser = recogniserOf(flags);
  const test = await read(path);
  // As in run, a list with nobody enrolled names recordings of the test corpus on both sides.
  const isPairs = trials && flags.speakers === SPEAKERS_FILE && !files().stat(SPEAKERS_FILE);
  const enroll =
    flags.enroll !== undefined ? await read(flags.enroll) : isPairs ? test : speakersOf(flags, recogniser);
  const cache = `${flags.out}.sonorant-cache`;
  const scored = await scoreCorpus(recogniser, {
    enroll,
    test,
    trials,
    cache,
    skipBad: flags.skipBad,
    ...work,
  });
  removeCache(cache);
  return scored;
}

export function define(command: Command): void {
  command
    .argument('<test>', 'a corpus of recordings, or a store of vectors')
    .requiredOption('--out <file>', 'the scores: speaker, utterance and score, tab-separated')
    .addOption(modelFlag())
    .addOption(speakersFlag())
    .addOption(
      new Option('--enroll <corpus>', 'enrol from this corpus or store instead').conflicts('speakers'),
    )
    .option('--trials <file>', 'score only these trials: a Kaldi or VoxCeleb list')
    .option('--normalise-length', 'for PLDA: scale vectors to the length that it expects, as Kaldi does')
    .option('--skip-bad', 'leave out bad files and their trials, instead of failing')
    .addOption(jsonFlag())
    .addHelpText(
      'after',
      '\nFor stores of vectors, --model is a back end from `sonorant train`; without one, scores are cosines.',
    );
  addCorpusFlags(addWorkFlags(command)).action(async (path: string, flags: Flags) => {
    files().createOutput(flags.out).abort();
    const { trials, skipped } = await withWork(flags, async (work) => {
      const list =
        flags.trials === undefined
          ? undefined
          : readTrialList(flags.trials, { encoding: flags.encoding, onEvent: work.onEvent });
      return isStore(path) ? scoreVectors(path, flags, list, work) : scoreAudio(path, flags, list, work);
    });
    writeScores(flags.out, trials);
    const { scores, isTarget } = trials;
    const eer =
      isTarget?.includes(0) && isTarget.includes(1) ? equalErrorRate({ scores, isTarget }) : undefined;
    printResult(flags, { file: flags.out, trials: scores.length, eer, skipped }, () => [
      `Wrote ${counted(scores.length, 'score')} to ${flags.out}.`,
      ...(eer === undefined
        ? []
        : [`The equal error rate is ${formatPercent(eer)}. \`sonorant eval\` says more.`]),
    ]);
  });
  addExamples(command, {
    'sonorant score calls/ --out scores.txt': 'Every enrolled speaker against every recording',
    'sonorant score test.csv --enroll enroll.csv --model results --out scores.txt':
      'Enrol and score in one go',
    'sonorant score xvectors --trials veri_test.txt --model plda.safetensors --out scores.txt':
      'A trial list over stored vectors',
  });
}
