// Planted embeddings, whose strangers' scores are known, through the whole of calibration and deciding.
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { rateInterval } from '../../src/evaluation/rates/rate-interval.js';
import * as sonorant from '../../src/node/index.js';
import {
  normalImpostors,
  strangerScale,
  toDeviate,
  toScore,
} from '../../src/speakers/decisions/stranger-scale.js';
import { STATISTICS_RULE } from '../../src/speakers/decisions/fitted-rules.js';
import { strangersOf } from '../../src/speakers/decisions/threshold-rule.js';
import { scratchFolder } from '../support/scratch.js';

const folder = scratchFolder();
const DIMENSIONS = 64;
const draw = (...keys) => {
  const random = sonorant.keyedRandom(0, 'planted', ...keys);
  return Float32Array.from({ length: DIMENSIONS }, () => random.normal());
};

/** A voice, the take's own noise, and a channel that everyone on it shares. */
function embedding(speaker, take, channel = 0) {
  const [voice, noise, line] = [draw('voice', speaker), draw('take', speaker, take), draw('channel')];
  return voice.map((value, d) => value + 0.6 * noise[d] + channel * line[d]);
}

let stores = 0;
const range = (from, count) => Array.from({ length: count }, (_, i) => from + i);
const storeOf = (speakers, takes, channel) =>
  sonorant.writeStore(
    join(folder, `store-${stores++}`),
    speakers.flatMap((speaker) =>
      takes.map((take) => ({
        id: `${speaker}-${take}`,
        columns: { speaker: `s${speaker}` },
        arrays: { features: { rows: 1, cols: DIMENSIONS, data: embedding(speaker, take, channel) } },
      })),
    ),
  );

function ratesOf({ decisions, isTarget }) {
  const share = (kind, word) =>
    decisions.filter((decision, i) => isTarget[i] === kind && decision === word).length /
    isTarget.filter((own) => own === kind).length;
  return { falseAccepts: share(0, 'accept'), accepted: share(1, 'accept') };
}

let calibrated, model;
beforeAll(async () => {
  calibrated = await sonorant.calibrateRecogniser(undefined, await storeOf(range(0, 60), range(0, 8)));
  sonorant.saveModel(join(folder, 'calibrated'), calibrated.recogniser);
  model = sonorant.loadRecogniser(join(folder, 'calibrated'));
});

describe('calibration', () => {
  it('reports rates whose intervals hold what was asked for', () => {
    for (const { falseAccepts, misses } of [calibrated.lone, calibrated.gallery]) {
      expect(falseAccepts.low).toBeLessThan(0.01);
      expect(falseAccepts.high).toBeGreaterThan(0.01);
      expect(misses).toMatchObject({ rate: 0, low: 0, trials: 300 });
      expect(misses.high).toBeCloseTo(1.96 ** 2 / (300 + 1.96 ** 2), 9); // Wilson's bound for no errors
    }
  });

  it('refuses too few speakers', async () => {
    await expect(sonorant.calibrateRecogniser(undefined, await storeOf(range(0, 5), [0, 1]))).rejects.toThrow(
      /5 speakers have .* needs 6/,
    );
  });
});

describe('a gallery of new people', () => {
  const decided = async (channel, options, enrolled = range(100, 30)) => {
    const [enrollment, tests] = [
      await storeOf(enrolled, [0, 1, 2], channel),
      await storeOf([...range(100, 4), ...range(200, 400)], [3], channel),
    ];
    return ratesOf(sonorant.scoreStores(enrollment, tests, { backend: model, decide: true, ...options }));
  };

  it.each([0.05, 0.01, 0.002])('accepts about %f of strangers', async (falseAcceptRate) => {
    const { falseAccepts, accepted } = await decided(0, { falseAcceptRate });
    expect(falseAccepts).toBeGreaterThan(falseAcceptRate / 4);
    expect(falseAccepts).toBeLessThan(1.5 * falseAcceptRate);
    expect(accepted).toBe(1);
  });

  it('holds the rate on a shared channel, where a fixed threshold fails', async () => {
    const { threshold } = sonorant.falseAcceptThreshold(model.impostors, 0.01);
    expect((await decided(0.8, { threshold })).falseAccepts).toBeGreaterThan(0.3);
    const { falseAccepts, accepted } = await decided(0.8, {});
    expect(falseAccepts).toBeLessThan(0.02);
    expect(accepted).toBe(1);
  });
});

describe('one recording', () => {
  let recogniser, ann;
  const heard = (speaker, take) => ({ embedding: embedding(speaker, take) });
  beforeAll(async () => {
    recogniser = await sonorant.openRecogniser(model);
    ann = await recogniser.enroll(
      'ann',
      [0, 1, 2].map((take) => heard(300, take)),
    );
  });

  it('is still accepted when its speaker is enrolled under a second name too', async () => {
    const twice = await recogniser.enroll(
      'Ann',
      [4, 5].map((take) => heard(300, take)),
      { others: [ann] },
    );
    expect(twice.warningCodes).toEqual(['like-another-speaker']);
    const [alone, beside] = [
      await recogniser.verify(ann, heard(300, 3)),
      await recogniser.verify(ann, heard(300, 3), { others: [twice] }),
    ];
    expect(beside).toEqual(alone);
    expect(beside).toMatchObject({ accepted: true, decision: 'accept', warnings: [] });
  });

  it('gets each answer for its own reason', async () => {
    const answer = async (speaker, options) => {
      const { accepted, decision, reason } = await recogniser.verify(ann, heard(speaker, 3), options);
      return [accepted, decision, reason];
    };
    const { score } = await recogniser.verify(ann, heard(301, 3));
    expect(await answer(301, {})).toEqual([false, 'reject', undefined]);
    expect(await answer(301, { threshold: score })).toEqual([true, 'accept', undefined]);
    expect(await answer(300, { threshold: 1e6 })).toEqual([false, 'reject', undefined]);
    expect(await answer(300, { falseAcceptRate: 2e-5 })).toEqual([false, 'unsure', 'unsupported-rate']);
    expect((await recogniser.verify(ann, heard(300, 3), { falseAcceptRate: 5e-4 })).warningCodes).toEqual([
      'rough-rate',
    ]);

    const reasons = [];
    for (const stranger of range(400, 1000)) reasons.push((await answer(stranger, {}))[2]);
    // Those between the thresholds for 1% and 3%.
    expect(reasons.filter((reason) => reason === 'near-threshold').length / 1000).toBeCloseTo(0.02, 1.5);
  });

  it('must be an embedding of the right length', async () => {
    await expect(recogniser.verify(ann, 'call.wav')).rejects.toThrow(/no encoder/);
    await expect(recogniser.verify(ann, { embedding: [1, 2, 3] })).rejects.toThrow(/3 dimensions, where 64/);
  });
});

it('puts normal scores on the standard normal scale, and back', () => {
  const scale = strangerScale(normalImpostors(3, 2, 100_000));
  for (const deviate of [-4, 0, 1.3, 2.33, 7]) {
    expect(toDeviate(scale, 3 + 2 * deviate)).toBeCloseTo(deviate, 4);
    expect(toScore(scale, deviate)).toBeCloseTo(3 + 2 * deviate, 4);
  }
});

it("widens an interval when the errors are all one person's", () => {
  const trials = new Array(20).fill(100);
  const [even, uneven] = [trials.map(() => 2), trials.map((_, person) => (person === 0 ? 40 : 0))].map(
    (errors) => rateInterval(errors, trials, 0),
  );
  expect([even.rate, uneven.rate]).toEqual([0.02, 0.02]);
  expect([even.low, even.high].map((end) => end.toFixed(4))).toEqual(['0.0147', '0.0271']);
  expect([uneven.low, uneven.high]).toEqual([0, 0.06]);
});

it('keeps the ordinary level when a few others score as ordinary strangers do', () => {
  const terms = { count: 3, mean: 0, variance: 1, crossVariance: 1, conditions: [-3, 0, 0] };
  expect(strangersOf(STATISTICS_RULE, terms).level).toBe(0);
});
