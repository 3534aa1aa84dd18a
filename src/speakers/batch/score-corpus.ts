import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { columnTexts } from '../../core/text/table.js';
import { listSome } from '../../core/text/text.js';
import { reportProgress, workOf, type WorkEvent, type WorkOptions } from '../../core/work/work.js';
import type { Corpus } from '../../corpus/corpus.js';
import { nameAsRead } from '../../evaluation/trials/match-corpus.js';
import type { TrialList } from '../../evaluation/trials/read-trials.js';
import { claimCacheFolder } from '../../store/cache/cache-folder.js';
import { checkSpeaker, type Speaker } from '../gallery/enroll.js';
import { fuseScores } from '../scoring/fusion.js';
import type { Recogniser } from '../recogniser-model.js';
import { joinEnrolled } from '../scoring/systems.js';
import { warnOfNarrow } from './bandwidths.js';
import {
  closeBranches,
  extractBranches,
  settleSkipped,
  type Skipped,
  type BranchStores,
} from './extract-branches.js';
import {
  enrolmentOf,
  testsOf,
  usableTrials,
  warnOfSelfTrials,
  type Enrolment,
  type MaybeLabelledTrials,
  type Tests,
} from './protocol.js';
import { storeScorer } from './store-scorer.js';

export interface ScoreCorpusOptions extends WorkOptions {
  /** Speakers already enrolled, or a corpus to enrol them from. */
  readonly enroll: Corpus | readonly Speaker[];
  readonly test: Corpus;
  /** By default every speaker meets every recording. */
  readonly trials?: TrialList;
  /** A folder for features. The same call resumes from it, and `clean` removes it. */
  readonly cache: string;
  /** Leaves out bad files and their trials, instead of failing. */
  readonly skipBad?: boolean;
}

export interface ScoredCorpus {
  /** Scores are log-likelihood ratios. `isTarget` is there if the test corpus or the list says who speaks. */
  readonly trials: MaybeLabelledTrials & { readonly scores: Float64Array };
  /** Each system's own scores, before fusion. */
  readonly systems: readonly { readonly name: string; readonly scores: Float64Array }[];
  readonly skipped: readonly Skipped[];
}

/** The speakers of some trials: enrolled already, or with the features to enrol them from. */
export type SpeakerSide = readonly Speaker[] | (Enrolment & { readonly features: BranchStores });

/** Scores trials whose features are extracted. */
export async function scoreExtracted(
  recogniser: Recogniser,
  side: SpeakerSide,
  tests: Tests & { readonly features: BranchStores },
  work: WorkOptions,
): Promise<Omit<ScoredCorpus, 'skipped'>> {
  const enrolment = 'features' in side ? side : undefined;
  const rows = enrolment?.rows.map((own) => own.filter(enrolment.features.has));
  const usable = {
    speakers: Array.from(tests.trials.speakers.keys()).filter((s) => !rows || rows[s].length > 0),
    utterances: Array.from(tests.trials.utterances.keys()).filter(tests.features.has),
  };
  const trials = usableTrials(tests.trials, usable, work);
  for (const part of enrolment ? [enrolment, tests] : [tests])
    warnOfNarrow(part.features, recogniser.bandwidth, part.corpus.source, work);

  const systems: ScoredCorpus['systems'][number][] = [];
  for (const [i, stream] of recogniser.streams.entries()) {
    const onEvent = (event: WorkEvent): void => {
      if (event.type === 'progress')
        reportProgress(work, 'Scoring', i + event.done / event.total, recogniser.streams.length);
    };
    const enrolled =
      enrolment && rows
        ? await storeScorer(stream, enrolment.features.stores[i], work).enroll(
            usable.speakers.map((s) => rows[s].map((row) => enrolment.features.items[i][row])),
          )
        : joinEnrolled((side as readonly Speaker[]).map((speaker) => speaker.enrolled[i]));
    const items = Uint32Array.from(usable.utterances, (row) => tests.features.items[i][row]);
    const scores = await storeScorer(stream, tests.features.stores[i], { ...work, onEvent }).score(
      enrolled,
      items,
      trials,
    );
    systems.push(...stream.systems.map(({ name }, system) => ({ name, scores: scores[system] })));
  }
  const scores = fuseScores(
    recogniser.calibrations,
    systems.map((system) => system.scores),
  );
  return { trials: { ...trials, scores }, systems };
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
      'Enrol them first, or name a corpus to enrol from with `enroll`. For a list of pairs of recordings, that is the test corpus.',
  });
}

/** Scores the recordings of a corpus against enrolled speakers, in parallel. Scores equal those of `verify`. */
export async function scoreCorpus(
  recogniser: Recogniser,
  options: ScoreCorpusOptions,
): Promise<ScoredCorpus> {
  const { enroll, trials: list, cache } = options;
  const work = workOf(options);
  const given = 'table' in enroll ? enrolmentOf(enroll, list) : speakersFor(recogniser, enroll, list);
  const names = 'corpus' in given ? [] : given.map(({ name }) => name);
  const tests = testsOf('corpus' in given ? given : { speakers: names, people: names }, options.test, list);
  if ('corpus' in given && given.corpus.source === options.test.source) {
    const [enrolled, tested] = [given, tests].map(({ corpus }) => columnTexts(corpus.table, 'id'));
    warnOfSelfTrials(given, tests, { enroll: enrolled, test: tested }, work);
  }
  const opened: BranchStores[] = [];
  async function extract(corpus: Corpus, name: string, stage: string): Promise<BranchStores> {
    opened.push(
      await extractBranches(corpus, recogniser.streams, files().path.join(cache, name), { ...work, stage }),
    );
    return opened[opened.length - 1];
  }

  const release = claimCacheFolder(cache);
  try {
    const side =
      'corpus' in given
        ? { ...given, features: await extract(given.corpus, 'enroll', 'Enrolment features') }
        : given;
    const features = await extract(tests.corpus, 'test', 'Test features');
    const skipped = settleSkipped(opened, options);
    return { ...(await scoreExtracted(recogniser, side, { ...tests, features }, work)), skipped };
  } finally {
    closeBranches(opened);
    release();
  }
}
