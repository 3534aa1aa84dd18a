import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { identityMatrix, pickRows, rowOf, rowRange, zeroMatrix } from '../../src/core/arrays/matrix.js';
import { fitTransform } from '../../src/models/backend/fit-transform.js';
import { scoreVectors } from '../../src/models/score-vectors.js';
import { applyTransform } from '../../src/models/backend/transform.js';
import { trainPlda } from '../../src/models/plda/train-plda.js';
import { trainSubspacePlda } from '../../src/models/plda/train-subspace-plda.js';
import { cholesky } from '../../src/numeric/cholesky.js';
import { plusDiagonal } from '../../src/numeric/combine.js';
import { dot } from '../../src/numeric/vectors.js';
import { describeWith, runPeer } from '../support/needs.js';
import { expectClose, randomMatrix } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { expectRising, listening, outer, plantedVectors } from './planted.js';

/** The density of one speaker's vectors, stacked into a single Gaussian. */
function jointLogDensity({ mean, between, within }, vectors) {
  const size = vectors.length * mean.length;
  const covariance = zeroMatrix(size, size);
  covariance.data.forEach((_, at) => {
    const [i, j] = [Math.floor(at / size), at % size];
    const cell = (i % mean.length) * mean.length + (j % mean.length);
    const same = Math.floor(i / mean.length) === Math.floor(j / mean.length);
    covariance.data[at] = between.data[cell] + (same ? within.data[cell] : 0);
  });
  const x = vectors.flatMap((vector) => Array.from(vector, (value: number, d) => value - mean[d]));
  const { inverseLower, logDeterminant } = cholesky(covariance);
  const white = x.map((_, i) => dot(rowOf(inverseLower, i), x));
  return -(size * Math.log(2 * Math.PI) + logDeterminant + dot(white, white)) / 2;
}

const covariancesOf = (model) =>
  model.kind === 'plda'
    ? model
    : {
        mean: model.mean,
        between: outer(model.speakerLoadings),
        within: plusDiagonal(outer(model.channelLoadings), model.variances),
      };

describe.each([
  ['two-covariance PLDA', trainPlda, {}],
  ['subspace PLDA', trainSubspacePlda, { speakerRank: 2, channelRank: 1 }],
])('%s', (_, train, sizes) => {
  it('recovers a planted model, with an objective that never falls, and stops at the threshold', async () => {
    const { vectors, labels, f, g, variances } = plantedVectors({ speakers: 4000 });
    const { model, history, converged } = await train(vectors, {
      ...sizes,
      speakers: labels,
      iterations: 200,
      tolerance: 1e-6,
    });
    expectRising(history);
    expect(converged).toBe(true);
    expectClose(model.mean, new Array(6).fill(3), 0.1);
    expectClose(covariancesOf(model).between.data, outer(f).data, 0.2);
    expectClose(covariancesOf(model).within.data, plusDiagonal(outer(g), variances).data, 0.15);
  });

  it('reports the true log-likelihood, and goes on from a model', async () => {
    const { vectors, labels } = plantedVectors();
    const { model } = await train(vectors, { ...sizes, speakers: labels, iterations: 2 });
    const { history } = await train(vectors, { speakers: labels, start: model, iterations: 1 });
    const own = (name) => labels.flatMap((label, row) => (label === name ? [rowOf(vectors, row)] : []));
    const total = [...new Set(labels)].reduce(
      (sum, name) => sum + jointLogDensity(covariancesOf(model), own(name)),
      0,
    );
    expect(history[0].objective).toBeCloseTo(total / vectors.rows, 10);
  });

  it('scores the exact likelihood ratio for any number of enrollment recordings', async () => {
    const { vectors, labels } = plantedVectors();
    const { model } = await train(vectors, { ...sizes, speakers: labels });
    const density = (rows) =>
      jointLogDensity(
        covariancesOf(model),
        rows.map((row) => rowOf(vectors, row)),
      );
    const rows = fc.array(fc.nat(vectors.rows - 1), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(fc.array(rows, { minLength: 1, maxLength: 3 }), rows, (speakers, tests) => {
        const expected = speakers.flatMap((own) =>
          tests.map((test) => density([...own, test]) - density(own) - density([test])),
        );
        expectClose(
          scoreVectors(model, vectors, pickRows(vectors, tests), { speakers }).data,
          expected,
          1e-9,
        );
      }),
    );
  });

  it('keeps its transform, and so scores raw vectors', async () => {
    const { vectors, labels } = plantedVectors();
    const transform = await fitTransform(vectors, {
      steps: ['lda', 'length'],
      dimensions: 4,
      speakers: labels,
    });
    const moved = applyTransform(transform, vectors);
    const kept = await train(vectors, { ...sizes, speakers: labels, transform });
    const bare = await train(moved, { ...sizes, speakers: labels });
    expectClose(
      scoreVectors(kept.model, vectors, vectors).data,
      scoreVectors(bare.model, moved, moved).data,
      1e-9,
    );
  });

  it('shrinks a singular covariance and says so', async () => {
    const { vectors, labels } = plantedVectors({ speakers: 4, each: () => 3, dimensions: 20 });
    const { warnings, onEvent } = listening();
    const { model, history } = await train(vectors, { speakers: labels, onEvent });
    expectRising(history);
    expect(warnings[0]).toMatch(/within-speaker covariance is singular, so it is shrunk by 0\.\d/);
    const { data } = scoreVectors(model, rowRange(vectors, 0, 1), vectors);
    expect(Math.min(data[1], data[2])).toBeGreaterThan(Math.max(...data.subarray(3)));
  });

  it('refuses data that cannot show what it models', async () => {
    const vectors = randomMatrix(4, 3);
    await expect(train(vectors, { speakers: [1, 2, 3, 4] })).rejects.toThrow(
      /Every speaker has one recording/,
    );
    await expect(train(vectors, { speakers: [1, 1, 1, 1] })).rejects.toThrow(/has 1 speaker/);
    await expect(train(vectors, { speakers: [1, 1] })).rejects.toThrow(/2 speaker labels for 4 rows/);
    await expect(train(vectors, {})).rejects.toThrow(/does not say who/);
    await expect(train(pickRows(vectors, [0, 0, 1, 1]), { speakers: [1, 1, 2, 2] })).rejects.toThrow(
      /copies/,
    );
  });
});

it('lowers a speaker rank that the speakers cannot support, and needs no channel subspace', async () => {
  const { vectors, labels } = plantedVectors({ speakers: 4, each: () => 9 });
  const { warnings, onEvent } = listening();
  const { model, history } = await trainSubspacePlda(vectors, {
    speakers: labels,
    speakerRank: 5,
    channelRank: 0,
    onEvent,
  });
  expectRising(history);
  expect([model.speakerLoadings.cols, model.channelLoadings.cols]).toEqual([3, 0]);
  expect(warnings).toEqual([expect.stringMatching(/^speakerRank is lowered from 5 to 3/)]);
});

describeWith(['peers'], 'Kaldi', () => {
  it('gives the same LDA and PLDA scores', async () => {
    const cwd = scratchFolder();
    const { vectors, labels } = plantedVectors({ dimensions: 10 });
    const tests = plantedVectors({ dimensions: 10, speakers: 5, seed: 1 }).vectors;
    const write = (name, lines) => writeFileSync(join(cwd, name), `${lines.join('\n')}\n`);
    const ark = ({ rows }, matrix, name) =>
      Array.from({ length: rows }, (_, row) => `${name(row)} [ ${rowOf(matrix, row).join(' ')} ]`);
    const id = (row) => `u${String(row).padStart(4, '0')}`;
    const names = [...new Set(labels)];
    const speakers = names.map((name) => labels.flatMap((label, row) => (label === name ? [row] : [])));
    write('train', ark(vectors, vectors, id));
    write('tests', ark(tests, tests, id));
    write(
      'spk2utt',
      names.map((name, s) => `${name} ${speakers[s].map(id).join(' ')}`),
    );
    write(
      'utt2spk',
      labels.map((label, row) => `${id(row)} ${label}`),
    );
    write(
      'trials',
      names.flatMap((name) => Array.from({ length: tests.rows }, (_, row) => `${name} ${id(row)}`)),
    );
    const kaldi = (line) => runPeer(line.split(' ')[0], line.split(' ').slice(1), { cwd });
    kaldi('ivector-compute-plda ark:spk2utt ark:train plda');
    kaldi('ivector-mean ark:spk2utt ark:train ark:means ark,t:counts');

    const start = { between: identityMatrix(10), within: identityMatrix(10) };
    const { model } = await trainPlda(vectors, { speakers: labels, start, tolerance: 0 });
    for (const normaliseLength of [false, true]) {
      const lines = kaldi(
        `ivector-plda-scoring --normalize-length=${normaliseLength} --num-utts=ark:counts plda ark:means ark:tests trials -`,
      );
      const expected = lines
        .trim()
        .split('\n')
        .map((line) => Number(line.split(' ')[2]));
      // Kaldi prints six digits, and some scores pass 100.
      expectClose(scoreVectors(model, vectors, tests, { speakers, normaliseLength }).data, expected, 1e-3);
    }

    kaldi('ivector-compute-lda --binary=false --dim=3 --total-covariance-factor=0 ark:train ark:utt2spk lda');
    const theirs = readFileSync(join(cwd, 'lda'), 'utf8').replace(/[[\]]/g, '').trim().split('\n');
    const [{ matrix }] = (await fitTransform(vectors, { steps: ['lda'], dimensions: 3, speakers: labels }))
      .steps as never[];
    theirs.forEach((line, row) => {
      const expected = line.trim().split(' ').slice(0, 10).map(Number);
      const sign = Math.sign(dot(expected, rowOf(matrix, row)));
      expectClose(
        rowOf(matrix, row),
        expected.map((value) => sign * value),
        1e-4,
      );
    });
  });
});
