import { keyedRandom } from '../../src/core/random.js';
import { evaluateTrials } from '../../src/evaluation/rates/evaluate.js';
import { trialsFromMatrix } from '../../src/evaluation/trials/trials.js';
import { multiply } from '../../src/numeric/multiply.js';
import type { RunReport } from '../../src/experiment/report/run-report.js';
import { randomMatrix } from '../support/numbers.js';

/** A report on noisy vectors around a centre for each of `speakers`, of whom the first `tested` speak. */
export function sampleReport(
  speakers: string[],
  { each = 10, noise = 1.3, tested = speakers.length } = {},
): RunReport {
  const random = keyedRandom(0, 'sample report');
  const centres = randomMatrix(speakers.length, 30);
  const utteranceSpeakers = speakers.slice(0, tested).flatMap((name) => Array<string>(each).fill(name));
  const vectors = randomMatrix(utteranceSpeakers.length, 30, 1);
  vectors.data.forEach((value, i) => {
    vectors.data[i] = noise * value + centres.data[30 * Math.floor(i / 30 / each) + (i % 30)];
  });
  const scores = multiply(centres, vectors, { transposeB: true });
  const trials = trialsFromMatrix(
    { ...scores, data: scores.data.map((score) => (score - 14) / 3) },
    { speakers, utterances: utteranceSpeakers.map((name, i) => `${name}-${i}`), utteranceSpeakers },
  );
  const rising = (length: number, top: number) => Array.from({ length }, (_, i) => top - 3 * 0.6 ** i);
  const count = utteranceSpeakers.length;
  return {
    title: 'recordings',
    system: 'ISV and i-vector fusion, 64 Gaussians',
    trials,
    evaluation: evaluateTrials(trials, { threshold: 2 }),
    calibrated: true,
    falseAcceptRate: 0.01,
    heldOut: 'speakers',
    parts: {
      train: { speakers: 50, utterances: 639, seconds: 1700, speechSeconds: 1150 },
      enroll: { speakers: speakers.length, utterances: 3 * speakers.length, seconds: 8 * speakers.length },
      test: { speakers: tested, utterances: count, seconds: 2.7 * count, speechSeconds: 1.9 * count },
    },
    audit: [
      ['Sample rates', '16 kHz'],
      ['Clipped recordings', '2'],
    ],
    curves: [
      { stage: 'Background model', objectives: rising(20, -104.2) },
      { stage: 'ISV', objectives: rising(10, 3.1) },
      { stage: 'i-vectors', objectives: rising(5, 12040) },
    ],
    subsystems: [
      { name: 'ISV', eer: 0.06 },
      { name: 'i-vector', eer: 0.071 },
    ],
    map: { vectors, speakers: utteranceSpeakers },
    skipped: [{ where: 'train.csv, row 214: a7.flac', problem: 'The file ends early.' }],
    warnings: ['2 variances were floored.'],
    notes: ['Chose 64 Gaussians.'],
    stages: ['Features', 'Background model', 'Scores'].map((name) => ({
      name,
      seconds: random.uniform(0, 2),
    })),
    settings: { model: 'fusion', seed: 0, features: { cepstra: 40, band: [20, 7600], deltas: true } },
  };
}
