import { counted, formatCount } from '../../core/text/text.js';
import { formatPercent } from '../../core/text/percent.js';
import type { RunReport } from './run-report.js';

/** What a report opens with, in plain words. */
export interface Verdict {
  readonly headline: string;
  /** How often the system errs, and how sure that is. */
  readonly findings: readonly string[];
  /** Reasons to expect worse in real use. */
  readonly cautions: readonly string[];
}

/** With fewer, resampling understates the spread. */
export const ENOUGH_TEST_SPEAKERS = 20;

function headlineOf({ evaluation: { eer, eerInterval } }: RunReport): string {
  if (eer === 0) return 'In this test, one threshold separates every speaker from every impostor.';
  if ((eerInterval?.high ?? eer) >= 0.5 && eer > 0.35)
    return 'This system does little or no better than guessing.';
  const often =
    eer > 0.2
      ? `${Math.round(100 * eer)} comparisons in 100`
      : `1 comparison in ${formatCount(Number((1 / eer).toPrecision(2)))}`;
  return `This system gets about ${often} wrong.`;
}

function certaintyOf({ evaluation: { eerInterval, targetTrials } }: RunReport): string {
  const trials = counted(targetTrials, 'same-speaker trial');
  if (!eerInterval) return `That rests on ${trials} of one speaker, so it says little about anyone else.`;
  const { low, high, speakers } = eerInterval;
  const range =
    low === 0 ? `up to ${formatPercent(high)}` : `between ${formatPercent(low)} and ${formatPercent(high)}`;
  const few =
    speakers < ENOUGH_TEST_SPEAKERS ? ' With so few speakers, even that range may be too narrow.' : '';
  return `For other speakers like these, expect ${range} (95% confidence, from ${trials} of ${counted(speakers, 'speaker')}).${few}`;
}

function decisionOf({
  evaluation: { atThreshold },
  falseAcceptRate,
  thresholdVaries,
}: RunReport): string | undefined {
  if (!atThreshold) return undefined;
  const purpose =
    falseAcceptRate === undefined ? '' : ` set for ${formatPercent(falseAcceptRate)} false accepts`;
  const [impostors, misses] = [atThreshold.falseAcceptRate, atThreshold.missRate].map((rate) =>
    formatPercent(rate),
  );
  return thresholdVaries
    ? `With thresholds${purpose}, it accepted ${impostors} of impostors, and rejected or was unsure of ${misses} of true speakers.`
    : `At the threshold${purpose}, it accepted ${impostors} of impostors and rejected ${misses} of true speakers.`;
}

export function verdictOf(report: RunReport): Verdict {
  const balance = `The equal error rate is ${formatPercent(report.evaluation.eer)}: that share of true speakers is rejected when the same share of impostors is accepted.`;
  const findings = [balance, certaintyOf(report), decisionOf(report)];
  const cautions = [
    report.synthetic &&
      'These voices are synthetic. The figures show that the chain works, and say nothing about real speech.',
    report.heldOut === 'utterances' &&
      'Training heard the test speakers, in other recordings. Expect more errors on people it has never heard.',
  ];
  const given = (text: unknown): text is string => typeof text === 'string';
  return { headline: headlineOf(report), findings: findings.filter(given), cautions: cautions.filter(given) };
}
