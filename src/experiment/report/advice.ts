// Advice on improving a system, or the reliability of its figures. Each rule applies only if the results call for it.
import { counted, formatDuration } from '../../core/text/text.js';
import { formatPercent } from '../../core/text/percent.js';
import { shorten } from '../../plots/markup.js';
import type { CorpusPart, RunReport } from './run-report.js';
import { ENOUGH_TEST_SPEAKERS } from './verdict.js';

export interface Advice {
  readonly action: string;
  readonly reason: string;
}

type Rule = (report: RunReport) => Advice | undefined;

// Rules of thumb, below which more of the thing is usually the cheapest gain.
const ENOUGH_TRAINING_SPEAKERS = 200;
const ENOUGH_CALIBRATION_SPEAKERS = 30;
const ENOUGH_ENROLLMENT_SECONDS = 20;
const ENOUGH_TEST_SECONDS = 4;
const ENOUGH_MISSES = 10;
const MOST_CALIBRATION_LOSS = 0.1;
const MOST_TURNED_AWAY = 0.2;

const amountOf = (part: CorpusPart, shares: number): string =>
  `${formatDuration(secondsOf(part) / shares)} of ${part.speechSeconds === undefined ? 'audio' : 'speech'}`;
const secondsOf = (part: CorpusPart): number => part.speechSeconds ?? part.seconds;

const realVoices: Rule = ({ synthetic }) =>
  synthetic
    ? {
        action: 'Use your own recordings.',
        reason: 'Give "sonorant run" a folder with a subfolder for each speaker.',
      }
    : undefined;

const trainingSpeakers: Rule = ({ parts: { train }, pretrained }) => {
  if (!train || train.speakers >= (pretrained ? ENOUGH_CALIBRATION_SPEAKERS : ENOUGH_TRAINING_SPEAKERS))
    return undefined;
  if (pretrained) {
    return {
      action: 'Calibrate on more speakers.',
      reason: `The network came trained, and its thresholds were fitted on ${counted(train.speakers, 'person', 'people')}. It takes about ${ENOUGH_CALIBRATION_SPEAKERS}, with five recordings each, to show a rate of 1%.`,
    };
  }
  return {
    action: 'Train on more speakers.',
    reason: `It learnt how voices differ from ${counted(train.speakers, 'person', 'people')} and ${amountOf(train, 1)}. New people usually help more than more speech from the same ones.`,
  };
};

const enrollmentLength: Rule = ({ parts: { enroll } }) => {
  if (!enroll || !(secondsOf(enroll) < ENOUGH_ENROLLMENT_SECONDS * enroll.speakers)) return undefined;
  return {
    action: 'Enroll with more speech.',
    reason: `The average speaker gave ${amountOf(enroll, enroll.speakers)}. Aim for ${ENOUGH_ENROLLMENT_SECONDS} s or more, from several sittings.`,
  };
};

const testLength: Rule = ({ parts: { test } }) => {
  if (!test || !(secondsOf(test) < ENOUGH_TEST_SECONDS * test.utterances)) return undefined;
  return {
    action: 'Decide on longer recordings.',
    reason: `The average test recording has ${amountOf(test, test.utterances)}. Errors usually rise quickly below about ${ENOUGH_TEST_SECONDS} seconds.`,
  };
};

/** Applies when a tenth of the speakers, three at most, cause half of the misses. */
const hardSpeakers: Rule = ({ trials, evaluation }) => {
  const misses = new Uint32Array(trials.speakers.length);
  let all = 0;
  for (let i = 0; i < trials.scores.length; i++) {
    if (!trials.isTarget[i] || trials.scores[i] >= evaluation.eerThreshold) continue;
    misses[trials.speakerIndex[i]]++;
    all++;
  }
  const worst = [...misses.keys()]
    .filter((speaker) => misses[speaker] > 1)
    .sort((a, b) => misses[b] - misses[a])
    .slice(0, Math.min(3, Math.floor(misses.length / 10)));
  const theirs = worst.reduce((sum, speaker) => sum + misses[speaker], 0);
  if (all < ENOUGH_MISSES || 2 * theirs < all) return undefined;
  return {
    action: `Listen to ${worst.map((speaker) => shorten(trials.speakers[speaker], 40)).join(', ')}.`,
    reason: `${theirs} of the ${all} misses at the equal error rate are theirs. Look for a wrong label, noise or a change of microphone.`,
  };
};

const calibration: Rule = ({ calibrated, falseAcceptRate: asked, evaluation: { cllr, atThreshold } }) => {
  const action = 'Calibrate on recordings like the test ones.';
  if (asked !== undefined && atThreshold && atThreshold.falseAcceptRate > 3 * asked) {
    const reason = `The threshold let in ${formatPercent(atThreshold.falseAcceptRate)} of impostors, where ${formatPercent(asked)} was asked for.`;
    return { action, reason };
  }
  if (!calibrated || cllr.actual - cllr.minimum <= MOST_CALIBRATION_LOSS) return undefined;
  const reason = `As likelihood ratios the scores cost ${cllr.actual.toFixed(2)} bits, where ${cllr.minimum.toFixed(2)} is possible. Add such recordings to the training data.`;
  return { action, reason };
};

const strictThreshold: Rule = ({ evaluation: { atThreshold, eer } }) =>
  atThreshold && atThreshold.missRate > Math.max(MOST_TURNED_AWAY, 2 * eer)
    ? {
        action: 'Allow more false accepts, if you can afford them.',
        reason: `The threshold turned away ${formatPercent(atThreshold.missRate)} of true speakers. The trade-off curve shows what a laxer one would do.`,
      }
    : undefined;

const augmentation: Rule = ({ augmented }) =>
  augmented === false
    ? {
        action: 'Train with augmentation.',
        reason: 'It was off. It helps most when the microphone or the room changes.',
      }
    : undefined;

const skippedFiles: Rule = ({ skipped = [] }) =>
  skipped.length > 0
    ? {
        action: `Mend ${counted(skipped.length, 'skipped recording')}.`,
        reason: 'What was skipped is in no figure here.',
      }
    : undefined;

const testSpeakers: Rule = ({ evaluation: { eerInterval } }) => {
  const speakers = eerInterval?.speakers ?? 1;
  if (speakers >= ENOUGH_TEST_SPEAKERS) return undefined;
  return {
    action: 'Test on more speakers.',
    reason: `With ${speakers}, one unusual voice moves the result. Four times as many would about halve the uncertainty.`,
  };
};

const otherConditions: Rule = () => ({
  action: 'Test on another day and microphone.',
  reason:
    'If each person was recorded in one sitting, these figures partly reward recognising the equipment.',
});

const RULES = [
  realVoices,
  hardSpeakers,
  calibration,
  trainingSpeakers,
  enrollmentLength,
  testLength,
  augmentation,
  strictThreshold,
  skippedFiles,
  testSpeakers,
  otherConditions,
];

/** The most pressing first. */
export function adviceOf(report: RunReport): Advice[] {
  return RULES.flatMap((rule) => rule(report) ?? []);
}
