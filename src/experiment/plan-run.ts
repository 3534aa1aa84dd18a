import { SonorantError } from '../core/errors.js';
import { runTogether } from '../core/work/run-together.js';
import type { WorkOptions } from '../core/work/work.js';
import type { Corpus } from '../corpus/corpus.js';
import { utteranceKeys } from '../corpus/utterance-key.js';
import type { TrialList } from '../evaluation/trials/read-trials.js';
import { countTrials } from '../evaluation/trials/trials.js';
import { enrollmentOf, testsOf, type Enrollment, type Tests } from '../speakers/batch/protocol.js';
import { speakersOf } from '../corpus/corpus-speakers.js';
import { holdOut, type Parts } from './hold-out.js';
import { warnOfSharedAudio, warnOfSharedSpeakers } from './overlap.js';

/** Who is enrolled and tested. With none of these, part of the corpus is held out. */
export interface Protocol {
  /** The recordings to enroll speakers from. With `trials`, by default those of `test`. */
  readonly enroll?: Corpus;
  readonly test?: Corpus;
  /** By default every enrolled speaker meets every test recording. */
  readonly trials?: TrialList;
}

export interface RunPlan {
  readonly parts: Parts;
  readonly enrollment: Enrollment;
  readonly tests: Tests;
  /** Of each part's utterances. */
  readonly keys: Readonly<Record<keyof Parts, readonly string[]>>;
}

function givenParts(train: Corpus, { enroll, test, trials }: Protocol): Parts | undefined {
  if (!enroll && !test && !trials) return undefined;
  if (test && (enroll || trials)) return { train, enroll: enroll ?? test, test };
  throw new SonorantError('bad-option', {
    problem: test
      ? 'There are test recordings, but nothing says who is enrolled.'
      : 'There are no test recordings.',
    remedy: 'Give `test` together with `enroll`, `trials` or both.',
  });
}

/** Settles what is trained on, enrolled and tested, and refuses a protocol that could give no error rate. */
export async function planRun(
  corpus: Corpus,
  protocol: Protocol,
  seed: number,
  work: WorkOptions,
): Promise<RunPlan> {
  const given = givenParts(corpus, protocol);
  const whole = given ?? holdOut(corpus, seed, work);
  const enrollment = enrollmentOf(whole.enroll, protocol.trials);
  const tests = testsOf(enrollment, whole.test, protocol.trials);
  const { isTarget } = tests.trials;
  if (isTarget) countTrials({ scores: new Float64Array(isTarget.length), isTarget });
  else for (const { corpus: unlabelled } of [tests, enrollment]) speakersOf(unlabelled);
  const parts = { train: whole.train, enroll: enrollment.corpus, test: tests.corpus };
  if (given) warnOfSharedSpeakers(parts, work);
  const [train, enroll, test] = await runTogether([parts.train, parts.enroll, parts.test], utteranceKeys, {
    ...work,
    onEvent: undefined,
  });
  const keys = { train, enroll, test };
  const plan = { parts, enrollment, tests, keys };
  warnOfSharedAudio(plan, work);
  return plan;
}
