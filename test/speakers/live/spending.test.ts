// A planted scorer, whose strangers pass at exactly the rate that it is given.
import { describe, expect, it } from 'vitest';
import { SonorantError } from '../../../src/core/errors.js';
import { keyedRandom } from '../../../src/core/random.js';
import { createDecider } from '../../../src/speakers/live/decider.js';
import { createLooker } from '../../../src/speakers/live/looks.js';
import { stretchFinder } from '../../../src/speakers/live/stretches.js';

/** Seconds of silence and of speech in turn. A frame's one sample is its number. */
async function looksAt(plan: number[], follow: boolean, encode = async (samples) => samples) {
  const stretches = stretchFinder();
  const flags = plan.flatMap((seconds, i) => Array(Math.round(100 * seconds)).fill(i % 2 === 1));
  const steps = flags.flatMap((isSpeech, t) =>
    stretches.push({ samples: Float32Array.of(t), isSpeech, start: t / 100, end: (t + 1) / 100 }),
  );
  const look = createLooker({ encode }, follow, 8);
  return [...(await look(steps, [])), ...(await look(stretches.finish(), [], flags.length / 100))];
}

const only = (type: string, events) => events.filter((event) => event.type === type);

/** The evidence is a score, and a stranger's is uniform from 0 to 1. */
function decide({ speaker = 'anna', score }, { falseAcceptRate: rate, threshold = 1 - rate }) {
  const verdict =
    score >= threshold
      ? { decision: 'accept' }
      : score >= 1 - Math.max(rate, Math.min(3 * rate, 0.2))
        ? { decision: 'unsure', reason: 'near-threshold' }
        : { decision: 'reject' };
  return { ...verdict, threshold, ranking: [{ speaker, score }], warnings: [], warningCodes: [] };
}

async function decisions(looks, evidenceAt: (look: number) => object, options = {}, scorer = { decide }) {
  const decider = createDecider(scorer, options);
  const events = [];
  let count = 0;
  for (const one of looks)
    events.push(...(await decider(one.type === 'look' ? { ...one, evidence: evidenceAt(count++) } : one)));
  return only('decision', events);
}

describe('looks', () => {
  it('spend a call’s rate with its speech, across pauses, and the rest at its end', async () => {
    const seen = await looksAt([1, 1.6, 2, 0.1, 2, 1.2, 1], false);
    expect(seen.filter(({ type }) => type !== 'look').map(({ time }) => time)).toEqual([1, 2.6, 6.7, 7.9]);
    const looks = only('look', seen);
    expect(looks.map(({ speechSeconds }) => speechSeconds)).toEqual([1, 1.6, 2.6, 2.8]);
    expect(looks.map(({ share }) => share)).toEqual([1 / 8, 60 / 800, 1 / 8, 540 / 800]);
    // Each stretch with 0.2 s on either side, and neither the gaps nor the click.
    const frames = (from: number, to: number) => Array.from({ length: to - from }, (_, t) => from + t);
    expect([...looks[3].evidence]).toEqual([...frames(80, 280), ...frames(650, 810)]);
  });

  it('give each stretch the whole rate when following, and a long one that for each 8 s', async () => {
    const looks = only('look', await looksAt([1, 2.5, 1, 17], true));
    const totals = [0];
    for (const { share, endsRound } of looks) totals.push(totals.pop() + share, ...(endsRound ? [0] : []));
    expect(totals).toEqual([1, 1, 1, 1, 0]);
    expect(Math.max(...looks.map(({ evidence }) => evidence.length))).toBeLessThanOrEqual(320);
    expect(looks[3].start).toBe(4.5);
  });

  it('cost a call nothing where the encoder finds no speech', async () => {
    const looks = await looksAt([0, 22], false, async (samples) => {
      if (samples.at(-1) >= 2000) return samples;
      throw new SonorantError('bad-data', { problem: 'Music.', remedy: '', reason: 'silence' });
    });
    expect(only('look', looks).map(({ start, share }) => [start, share])).toEqual([
      [20, 1 / 8],
      [20, 1 / 8],
      [20, 6 / 8],
    ]);
  });
});

describe('decisions', () => {
  it('hold the rate for a stranger who gets a fresh chance at every look', async () => {
    const looks = await looksAt([0, 12], false);
    const random = keyedRandom(0, 'strangers');
    let accepted = 0;
    for (let call = 0; call < 4000; call++) {
      // Never hopeless, so that no look is spared: the top 5% are as likely as they should be.
      const found = await decisions(looks, () => ({ score: Math.max(random.uniform(), 0.75) }), {
        falseAcceptRate: 0.05,
      });
      expect(found).toHaveLength(1);
      accepted += Number(found[0].decision === 'accept');
    }
    // 1 - (1 - 0.05 / 8)^8, where eight looks at the whole rate would give 0.34.
    expect(Math.abs(accepted / 4000 - 0.0489)).toBeLessThan(0.01);
  });

  it.each([
    [0.9999, {}, 'accept', 1],
    [0.995, {}, 'unsure', 8],
    [0.9, {}, 'reject', 8],
    [0.5, {}, 'reject', 3],
    [0.5, { threshold: 0.4 }, 'accept', 1],
  ])('answer a steady score of %f with %o as %s after %i s', async (score, options, decision, time) => {
    const found = await decisions(await looksAt([0, 12], false), () => ({ score }), options);
    expect(found).toMatchObject([{ decision, time, speaker: decision === 'accept' ? 'anna' : null }]);
  });

  it('accept at the end of a short call with all that is left of the rate', async () => {
    const found = await decisions(await looksAt([0, 2.5], false), () => ({ score: 0.995 }));
    expect(found).toMatchObject([{ decision: 'accept', time: 2.5, threshold: 1 - 0.0075 }]);
  });

  it('judge the support for a rate by the whole of it', async () => {
    const scorer = {
      decide(evidence, options) {
        const verdict = decide(evidence, options);
        const isUnsupported = verdict.decision === 'accept' && options.falseAcceptRate < 0.005;
        return isUnsupported ? { ...verdict, decision: 'unsure', reason: 'unsupported-rate' } : verdict;
      },
    };
    const looks = await looksAt([0, 2], false);
    const at = (falseAcceptRate) => decisions(looks, () => ({ score: 1 }), { falseAcceptRate }, scorer);
    expect(await at(0.01)).toMatchObject([{ decision: 'accept', time: 1 }]);
    expect(await at(0.001)).toMatchObject([{ reason: 'unsupported-rate', speaker: null }]);
  });

  it('follow a change of speaker, keep a name through a dip, and drop it for a stranger', async () => {
    const scores = [1, 0.98, 1, 1, 0.3, 0.3, 1];
    const evidenceAt = (look) => ({ speaker: look < 3 ? 'anna' : 'ben', score: scores[look] ?? 1 });
    const found = await decisions(await looksAt([0, 6.5, 1, 1.5], true), evidenceAt, { follow: true });
    expect(found.map(({ time, speaker }) => [time, speaker])).toEqual([
      [1, 'anna'],
      [4, 'ben'],
      [5, null],
      [6.5, 'ben'],
      [8.5, 'ben'],
    ]);
  });
});
