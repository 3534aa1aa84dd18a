// From looks to scores and decisions.
import { checkInteger, checkNumber } from '../../core/options.js';
import { checkFalseAcceptRate } from '../../evaluation/calibration/threshold.js';
import { warningsOf, type Caution } from '../cautions.js';
import { DEFAULT_FALSE_ACCEPT_RATE } from '../decisions/verdict.js';
import type { LiveDecisionEvent, LiveEvent, LiveOptions, LiveScorer, Ranked } from './live-types.js';
import type { Look, Observation } from './looks.js';

const DEFAULT_TOP = 5;
/** With this much speech, a score that would be refused even at this rate is refused early. It lets no stranger in. */
const HOPELESS_SECONDS = 3;
const HOPELESS_RATE = 0.3;

type Answer = Omit<LiveDecisionEvent, 'type' | 'time' | 'start' | 'speechSeconds' | 'ranking' | 'threshold'>;

const NO_SPEECH: Answer = {
  decision: 'unsure',
  reason: 'too-little-speech',
  speaker: null,
  ...warningsOf([]),
};

/** Whether a rate has any support is judged of the whole rate, and not of one look's share. */
const passes = ({ decision, reason }: Ranked): boolean =>
  decision === 'accept' || reason === 'unsupported-rate';

/** `whole` is the verdict at the whole rate, and `hasPassed` says whether the score passed at its look's share too. */
function answerOf(whole: Ranked, hasPassed: boolean, cautions: readonly Caution[]): Answer {
  const own = warningsOf(cautions);
  const doubt = own.warningCodes.includes('several-voices')
    ? 'several-voices'
    : whole.decision === 'accept' && !hasPassed
      ? 'near-threshold'
      : whole.reason;
  const decision = doubt ? 'unsure' : whole.decision;
  return {
    decision,
    ...(doubt && { reason: doubt }),
    speaker: decision === 'accept' ? whole.ranking[0].speaker : null,
    warnings: [...own.warnings, ...whole.warnings],
    warningCodes: [...own.warningCodes, ...whole.warningCodes],
  };
}

/** Takes a stream's observations in order. */
export function createDecider<Evidence>(
  scorer: Pick<LiveScorer<Evidence>, 'decide'>,
  options: Omit<LiveOptions, 'sampleRate'>,
): (observation: Observation<Evidence>) => Promise<LiveEvent[]> {
  const { follow, threshold } = options;
  const rate = checkFalseAcceptRate(options.falseAcceptRate ?? DEFAULT_FALSE_ACCEPT_RATE);
  const top = checkInteger('top', options.top ?? DEFAULT_TOP, 1);
  if (threshold !== undefined) checkNumber('threshold', threshold);
  /** For the call, or for this stretch of speech. */
  let current: Answer | undefined;

  const decideAt = async (evidence: Evidence, falseAcceptRate: number): Promise<Ranked> =>
    scorer.decide(evidence, threshold === undefined ? { falseAcceptRate } : { threshold });

  /** Undefined where this look changes nothing. `own` is its verdict at its own share. */
  async function answer(look: Look<Evidence>, evidence: Evidence, own: Ranked): Promise<Answer | undefined> {
    const isSameName = own.ranking[0].speaker === current?.speaker;
    if (passes(own) && isSameName) return undefined;
    if (!passes(own) && !look.endsRound && !current?.speaker) {
      if (look.speechSeconds < HOPELESS_SECONDS || threshold !== undefined) return undefined;
      if (own.decision !== 'reject' || current?.decision === 'reject') return undefined;
      if ((await decideAt(evidence, Math.max(rate, HOPELESS_RATE))).decision !== 'reject') return undefined;
    }
    const whole = await decideAt(evidence, rate);
    // A name that was earned stays until the evidence is against it.
    if (isSameName && (whole.decision === 'accept' || whole.reason === 'near-threshold')) return undefined;
    return answerOf(whole, passes(own), look.cautions);
  }

  return async (observation) => {
    if (observation.type !== 'look') {
      if (follow) current = undefined;
      return [observation];
    }
    const { time, start, speechSeconds, evidence, share } = observation;
    const span = { time, start, speechSeconds };
    if (evidence === undefined) {
      if (current) return [];
      current = NO_SPEECH;
      return [{ type: 'decision', ...span, ...NO_SPEECH, ranking: [] }];
    }
    const own = await decideAt(evidence, share * rate);
    const scores = { ranking: own.ranking.slice(0, top), threshold: own.threshold };
    const events: LiveEvent[] = [{ type: 'scores', ...span, ...scores }];
    const next = follow || !current ? await answer(observation, evidence, own) : undefined;
    if (!next || (next.decision === current?.decision && next.speaker === current.speaker)) return events;
    current = next;
    return [...events, { type: 'decision', ...span, ...next, ...scores }];
  };
}
