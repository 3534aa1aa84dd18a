import { SonorantError } from '../../core/errors.js';
import { columnTexts } from '../../core/text/table.js';
import { listSome } from '../../core/text/text.js';
import { workOf, type WorkOptions } from '../../core/work/work.js';
import type { Corpus } from '../../corpus/corpus.js';
import { nameAsRead } from '../../evaluation/trials/match-corpus.js';
import type { TrialList } from '../../evaluation/trials/read-trials.js';
import { claimCacheFolder } from '../../store/cache/cache-folder.js';
import { demandOf } from '../decisions/verdict.js';
import { checkSpeaker, type Speaker } from '../gallery/speaker.js';
import { checkIsRecogniser } from '../load-recogniser.js';
import type { Recogniser } from '../recogniser-model.js';
import { checkTakesAudio } from '../recogniser/listener.js';
import { encodeTrials } from './encode-trials.js';
import { checkSingleVoices, closeBranches, skippedOf, type BranchStores } from './extract-branches.js';
import { enrollmentOf, testsOf, warnOfSelfTrials } from './protocol.js';
import { scoreEncoded, type DecideOptions, type ScoredSystems } from './score-encoded.js';
import { settleSkipped, type Skipped } from './skipped.js';

export interface ScoreCorpusOptions extends DecideOptions, WorkOptions {
  /** Speakers already enrolled, or a corpus to enroll them from. */
  readonly enroll: Corpus | readonly Speaker[];
  readonly test: Corpus;
  /** By default every speaker meets every recording. */
  readonly trials?: TrialList;
  /** A folder for features. The same call resumes from it, and `clean` removes it. */
  readonly cache: string;
  /** Leaves out bad files and their trials, instead of failing. */
  readonly skipBad?: boolean;
  /** Decides each trial as `verify` would, with everyone enrolled among its `others`. */
  readonly decide?: boolean;
}

export interface ScoredCorpus extends ScoredSystems {
  readonly skipped: readonly Skipped[];
}

/** The options of a decision, or none if it was not asked for. Refuses those that would then be ignored. */
export function decideOptionsOf({
  decide,
  falseAcceptRate,
  threshold,
  others,
}: DecideOptions & { readonly decide?: boolean }): DecideOptions | undefined {
  const options = { falseAcceptRate, threshold, others };
  if (decide) return options;
  if (Object.values(options).every((value) => value === undefined)) return undefined;
  throw new SonorantError('bad-option', {
    problem: 'A false-accept rate, threshold or background is given, but no decision is asked for.',
    remedy: 'Pass `decide`.',
  });
}

function speakersFor(recogniser: Recogniser, speakers: readonly Speaker[], list?: TrialList): Speaker[] {
  for (const speaker of speakers) checkSpeaker(recogniser, speaker);
  const byName = new Map(
    speakers.map((speaker) => [list ? nameAsRead(speaker.name) : speaker.name, speaker]),
  );
  const names = list?.speakers ?? [...byName.keys()];
  const unknown = names.filter((name) => !byName.has(name));
  if (names.length > 0 && unknown.length === 0) return names.map((name) => byName.get(name) as Speaker);
  throw new SonorantError('mismatch', {
    where: list?.source,
    problem:
      names.length === 0 ? 'Nobody is enrolled.' : `These speakers are not enrolled: ${listSome(unknown)}.`,
    remedy:
      'Enroll them first, or name a corpus to enroll from with `enroll`. For a list of pairs of recordings, that is the test corpus.',
  });
}

/**
 * Scores the recordings of a corpus against enrolled speakers, in parallel. Scores equal those of `verify`.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { loadSpeakers, loadStarterRecogniser, scoreCorpus } from 'sonorant/speakers';
 *
 * const options = { enroll: loadSpeakers('speakers.safetensors'), test: await readCorpus('recordings') };
 * const { trials } = await scoreCorpus(loadStarterRecogniser(), { ...options, cache: 'cache', decide: true });
 * console.log(trials.decisions);
 * ```
 */
export async function scoreCorpus(
  recogniser: Recogniser,
  options: ScoreCorpusOptions,
): Promise<ScoredCorpus> {
  const { enroll, trials: list, cache } = options;
  const work = workOf(options);
  checkIsRecogniser(recogniser);
  checkTakesAudio(recogniser, options.test.source);
  const decide = decideOptionsOf(options);
  if (decide) demandOf(recogniser, decide);
  for (const speaker of decide?.others ?? []) checkSpeaker(recogniser, speaker);
  const given = 'table' in enroll ? enrollmentOf(enroll, list) : speakersFor(recogniser, enroll, list);
  const names = 'corpus' in given ? [] : given.map(({ name }) => name);
  const tests = testsOf('corpus' in given ? given : { speakers: names, people: names }, options.test, list);
  if ('corpus' in given && given.corpus.source === options.test.source) {
    const [enrolled, tested] = [given, tests].map(({ corpus }) => columnTexts(corpus.table, 'id'));
    warnOfSelfTrials(given, tests, { enroll: enrolled, test: tested }, work);
  }

  const opened: BranchStores[] = [];
  const release = claimCacheFolder(cache);
  try {
    const encoded = await encodeTrials(recogniser, given, tests.corpus, {
      ...work,
      cache,
      opened,
      forDecisions: !!decide,
    });
    const { side } = encoded;
    if (decide && 'features' in side) checkSingleVoices(side.corpus, side.features);
    const enrollment = 'features' in side ? [skippedOf(side.features)] : [];
    const skipped = settleSkipped([...enrollment, skippedOf(encoded.tests, !!decide)], options);
    const deciding = decide && { ...decide, gallery: 'table' in enroll ? undefined : enroll };
    return {
      ...(await scoreEncoded(recogniser, side, { ...tests, features: encoded.tests }, work, deciding)),
      skipped,
    };
  } finally {
    closeBranches(opened);
    release();
  }
}
