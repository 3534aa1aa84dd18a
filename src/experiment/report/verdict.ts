import { counted, formatCount } from '../../core/text/text.js';
import { formatPercent } from '../../core/text/percent.js';
import type { RunReport } from './run-report.js';

/** What a report opens with, in plain words. */
export interface Verdict {
  readonly headline: string;
  /** What the threshold was set for, the equal error rate, and how sure that is. */
  readonly findings: readonly string[];
  /** Reasons to expect worse in real use. */
  readonly cautions: readonly string[];
}

/** With fewer, resampling understates the spread. */
export const ENOUGH_TEST_SPEAKERS = 20;

/** Two digits are as many as a headline can carry. Nothing short of all is rounded to all. */
function roughPercent(rate: number): string {
  return formatPercent(rate > 0.99 ? rate : Number(rate.toPrecision(2)));
}

function headlineOf({ evaluation: { eer, eerInterval, atThreshold } }: RunReport): string {
  if ((eerInterval?.high ?? eer) >= 0.5 && eer > 0.35)
    return 'This system does little or no better than guessing.';
  if (atThreshold) {
    const { missRate, falseAcceptRate } = atThreshold;
    const missed = missRate === 0 ? 'no true speaker' : `${roughPercent(missRate)} of true speakers`;
    const passed = falseAcceptRate === 0 ? 'no impostor' : `${roughPercent(falseAcceptRate)} of impostors`;
    return `At its threshold, this system turned away ${missed} and let in ${passed}.`;
  }
  if (eer === 0) return 'In this test, one threshold separates every speaker from every impostor.';
  const often =
    eer > 0.2
      ? `${Math.round(100 * eer)} comparisons in 100`
      : `1 comparison in ${formatCount(Number((1 / eer).toPrecision(2)))}`;
  return `With its two errors balanced, this system gets about ${often} wrong.`;
}

function certaintyOf({ evaluation: { eerInterval, targetTrials } }: RunReport): string {
  const trials = counted(targetTrials, 'same-speaker trial');
  if (!eerInterval) return `That rests on ${trials} of one speaker, so it says little about anyone else.`;
  const { low, high, speakers } = eerInterval;
  const range =
    low === 0 ? `up to ${formatPercent(high)}` : `between ${formatPercent(low)} and ${formatPercent(high)}`;
  const few =
    speakers < ENOUGH_TEST_SPEAKERS ? ' With so few speakers, even that range may be too narrow.' : '';
  return `For other speakers like these, expect that to be ${range} (95% confidence, from ${trials} of ${counted(speakers, 'speaker')}).${few}`;
}

function decisionOf({ evaluation, falseAcceptRate, thresholdVaries }: RunReport): string {
  if (!evaluation.atThreshold) return 'No threshold was set, so this report shows no decisions.';
  const purpose =
    falseAcceptRate === undefined
      ? 'The threshold was chosen before this test.'
      : `The threshold was set to let in ${formatPercent(falseAcceptRate)} of impostors.`;
  return thresholdVaries ? `${purpose} An answer of “unsure” counts as turned away.` : purpose;
}

export function verdictOf(report: RunReport): Verdict {
  const balance = `A threshold that made the two errors equal would give ${formatPercent(report.evaluation.eer)} of each: the equal error rate.`;
  const findings = [decisionOf(report), balance, certaintyOf(report)];
  const cautions = [
    report.synthetic &&
      'These voices are synthetic. The figures show that the chain works, and say nothing about real speech.',
    report.heldOut === 'utterances' &&
      'Training heard the test speakers, in other recordings. Expect more errors on people it has never heard.',
  ];
  return {
    headline: headlineOf(report),
    findings,
    cautions: cautions.filter((text) => typeof text === 'string'),
  };
}
