import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rowRange } from '../../src/core/arrays/matrix.js';
import { extractIvectors } from '../../src/models/ivector/ivector.js';
import { trainIvector } from '../../src/models/ivector/train-ivector.js';
import { linearMapModel } from '../../src/models/jfa/jfa.js';
import { enrollOffsets, linearScores, testVectors } from '../../src/models/jfa/linear-scoring.js';
import { trainIsv } from '../../src/models/jfa/train-isv.js';
import { trainJfa } from '../../src/models/jfa/train-jfa.js';
import { readStatistics } from '../../src/models/statistics/statistics-store.js';
import { computeStatistics } from '../../src/models/statistics/statistics.js';
import { buildStatistics } from '../../src/extraction/vectors/build-statistics.js';
import { writeStore } from '../../src/store/write-store.js';
import { describeWith } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { reference, referenceUbm, referenceUtterances } from '../support/reference.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEachVariant } from '../support/variants.js';

const statistics = () => ({
  zeroth: reference('stats_zeroth'),
  first: reference('stats_first'),
  second: reference('stats_second'),
  centred: false,
});
const loadings = (name) => {
  const { data } = reference(name);
  const rows = reference('ubm_means').data.length;
  return { rows, cols: data.length / rows, data };
};
const matches = (actual, name, tolerance = 1e-8) =>
  expectClose(actual.data ?? actual, reference(name).data, tolerance);
const plain = () => ({
  ubm: referenceUbm(),
  iterations: 3,
  tolerance: 0,
  exact: true,
  minimumDivergence: false,
  speakers: reference('speaker').data,
});
const scores = (model, offsets) => linearScores(offsets, testVectors(model, statistics()));

describeWith(['shared'], 'the reference values', () => {
  describeEachVariant('are matched', () => {
    it('by statistics in memory', () => {
      const found = computeStatistics(referenceUbm(), referenceUtterances(), {
        second: true,
        centred: false,
        prune: 0,
      });
      for (const name of ['zeroth', 'first', 'second']) matches(found[name], `stats_${name}`, 1e-3);
    });

    it('by MAP with linear scoring', () => {
      const model = linearMapModel(referenceUbm(), 4);
      const { offsets } = enrollOffsets(model, statistics(), { speakers: [[0, 1, 2, 3, 4, 5]] });
      matches(
        offsets.data.map((offset, at) => offset + model.ubm.means.data[at]),
        'map_means',
      );
      matches(scores(model, offsets), 'map_linear_scores');
    });

    it('by i-vectors', async () => {
      const { model } = await trainIvector(statistics(), {
        ...plain(),
        start: { loadings: loadings('ivector_start_T') },
      });
      matches(model.loadings, 'ivector_T');
      matches(extractIvectors(model, statistics()), 'ivector_vectors');
    });

    it('by i-vectors with residual variances', async () => {
      const start = { loadings: loadings('ivector_start_T') };
      const { model } = await trainIvector(statistics(), {
        ...plain(),
        start,
        updateVariances: true,
        varianceFloor: 0,
      });
      matches(model.loadings, 'ivector_sigma_T');
      matches(model.variances, 'ivector_sigma_variances');
      matches(extractIvectors(model, statistics()), 'ivector_sigma_vectors');
    });

    it('by ISV', async () => {
      const { model } = await trainIsv(statistics(), {
        ...plain(),
        start: { channelLoadings: loadings('start_U') },
      });
      matches(model.channelLoadings, 'isv_U');
      const { offsets, z } = enrollOffsets(model, statistics(), {
        speakers: [
          [7, 9],
          [0, 1, 2],
        ],
      });
      matches(rowRange(z, 1, 2), 'isv_z');
      matches(scores(model, rowRange(offsets, 1, 2)), 'isv_scores');
    });

    it('by JFA', async () => {
      const start = {
        speakerLoadings: loadings('start_V'),
        channelLoadings: loadings('start_U'),
        diagonal: reference('start_D').data,
      };
      const { model, history } = await trainJfa(statistics(), { ...plain(), start, diagonalFloor: 0 });
      expect(history).toHaveLength(9);
      matches(model.speakerLoadings, 'jfa_V');
      matches(model.channelLoadings, 'jfa_U');
      matches(model.diagonal, 'jfa_D');
      const { offsets, y, z } = enrollOffsets(model, statistics(), { speakers: [[0, 1, 2]] });
      matches(y, 'jfa_y');
      matches(z, 'jfa_z');
      matches(scores(model, offsets), 'jfa_scores');
    });
  });

  it.each([true, false])('are matched from frames through stores (centred: %s)', async (centred) => {
    const folder = scratchFolder();
    const speakers = reference('speaker').data;
    const items = referenceUtterances().map((features, u) => ({
      id: `u${u}`,
      arrays: { features },
      columns: { speaker: `s${speakers[u]}` },
    }));
    const features = await writeStore(join(folder, 'features'), items);
    const { store } = await buildStatistics(features, join(folder, 'stats'), {
      ubm: referenceUbm(),
      centred,
      prune: 0,
      second: true,
    });
    if (!centred)
      for (const name of ['zeroth', 'first', 'second'])
        matches(readStatistics(store)[name], `stats_${name}`, 1e-3);
    const { model } = await trainIsv(store, {
      ...plain(),
      speakers: undefined,
      start: { channelLoadings: loadings('start_U') },
    });
    matches(model.channelLoadings, 'isv_U', 1e-3);
  });
});
