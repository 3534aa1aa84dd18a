import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { pickRows, rowOf, rowRange } from '../../src/core/arrays/matrix.js';
import { columnOf, textsOf } from '../../src/core/text/table.js';
import { allPairs } from '../../src/evaluation/trials/trials.js';
import { scoreVectors } from '../../src/models/score-vectors.js';
import { readVectors } from '../../src/models/backend/vector-source.js';
import { extractIvectors } from '../../src/models/ivector/ivector.js';
import { trainIvector } from '../../src/models/ivector/train-ivector.js';
import { trainPlda } from '../../src/models/plda/train-plda.js';
import { readStatistics } from '../../src/models/statistics/statistics-store.js';
import { computeStatistics } from '../../src/models/statistics/statistics.js';
import { buildEmbeddings } from '../../src/extraction/vectors/build-embeddings.js';
import { buildStatistics } from '../../src/extraction/vectors/build-statistics.js';
import { scoreStores } from '../../src/speakers/stores/score-stores.js';
import { writeStore } from '../../src/store/write-store.js';
import { listening, plantedVectors, unitUbm } from '../models/planted.js';
import { expectClose, randomFrames } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';

const fresh = () => join(scratchFolder(), 'store');
const column = (store, name) => textsOf(columnOf(store.table, name));
const ubm = unitUbm(3, 2);
const utterances = Array.from({ length: 6 }, (_, seed) => randomFrames(10, 2, seed));
const SILENT = 2;
const speechRows = (u) => (u === SILENT ? [] : [0, 1, 2, 5, 6, 9]);
const spoken = utterances.map((frames, u) => pickRows(frames, speechRows(u)));
let features;

beforeAll(async () => {
  const mask = (u) => ({
    rows: 10,
    cols: 1,
    data: Uint8Array.from({ length: 10 }, (_, t) => Number(speechRows(u).includes(t))),
  });
  const items = utterances.map((frames, u) => ({
    id: `u${u}`,
    arrays: { features: frames, speech: mask(u) },
    columns: { speaker: `s${u % 2}` },
  }));
  features = await writeStore(fresh(), items);
});

describe('a store of statistics', () => {
  it('sums the speech frames, marks an item with none, and is reused until the UBM changes', async () => {
    const [out, { warnings, onEvent }] = [fresh(), listening()];
    const { store, frames, noSpeech } = await buildStatistics(features, out, { ubm, second: true, onEvent });
    expect(readStatistics(store)).toEqual(computeStatistics(ubm, spoken, { second: true }));
    expect([frames, noSpeech, store.rowCount(SILENT, 'first')]).toEqual([30, 1, 0]);
    expect(column(store, 'speech_frames')).toEqual(['6', '6', '0', '6', '6', '6']);
    expect(warnings).toEqual([expect.stringMatching(/no speech in 1 item/)]);
    expect((await buildStatistics(features, out, { ubm, second: true })).reused).toBe(6);
    expect((await buildStatistics(features, out, { ubm: unitUbm(4, 2), second: true })).reused).toBe(0);
  });

  it('has a row for each range or input row, raw and in float32 if asked', async () => {
    const per = [{ item: 'u1', start: 1, end: 6, columns: { word: 'two' } }];
    const { store } = await buildStatistics(features, fresh(), { ubm, per });
    expect(['id', 'speaker', 'word'].flatMap((name) => column(store, name))).toEqual(['u1:1-6', 's1', 'two']);
    expect(readStatistics(store).first).toEqual(
      computeStatistics(ubm, [pickRows(utterances[1], [1, 2, 5])]).first,
    );
    await expect(
      buildStatistics(features, fresh(), { ubm, per: [{ item: 'u1', start: 4, end: 11 }] }),
    ).rejects.toThrow(/within 10 rows/);

    const rows = (
      await buildStatistics(utterances[0], fresh(), {
        ubm,
        per: 'row',
        centred: false,
        dtype: 'float32',
      })
    ).store;
    const { zeroth, first, centred } = readStatistics(rows, [7]);
    expect([rows.length, rows.idAt(7), rows.array('first').dtype, centred]).toEqual([
      10,
      '7',
      'float32',
      false,
    ]);
    expectClose(
      first.data,
      [...zeroth.data].flatMap((count) => [...rowOf(utterances[0], 7)].map((x) => count * x)),
      1e-5,
    );
  });

  it('trains some of its items as if they were all, and gives the i-vectors that features give', async () => {
    const { store } = await buildStatistics(features, fresh(), { ubm });
    const { model } = await trainIvector({ store, items: [4, 2, 0, 1] }, { ubm, rank: 2 });
    expect(model).toEqual(
      (await trainIvector(computeStatistics(ubm, [spoken[4], spoken[0], spoken[1]]), { ubm, rank: 2 })).model,
    );
    const items = [0, 1, 3, 4, 5];
    for (const source of [store, features]) {
      const built = await buildEmbeddings(source, fresh(), { model, dtype: 'float64' });
      expect(readVectors(built.store, items)).toEqual(extractIvectors(model, readStatistics(store, items)));
      expect(built.noSpeech).toBe(1);
      expect(() => readVectors(built.store)).toThrow(/"u2": This item has no vector/);
    }
    await expect(buildEmbeddings(store, fresh(), { model: unitUbm(4, 2) })).rejects.toThrow(
      /another background model/,
    );
    await expect(trainIvector(features, { ubm })).rejects.toThrow(/`buildStatistics`/);
    await expect(trainPlda(features)).rejects.toThrow(/holds 10 rows/);
  });
});

describe('scoring stores', () => {
  it('gives the score matrix, or the trials of a sparse list by speaker or recording', async () => {
    const { vectors, labels } = plantedVectors({ each: () => 2 });
    const items = labels.map((speaker, row) => ({
      id: `u${row}`,
      arrays: { features: rowRange(vectors, row, row + 1) },
      columns: { speaker },
    }));
    const store = await writeStore(fresh(), items);
    const { model: backend } = await trainPlda(store);
    const speakers = Array.from({ length: 40 }, (_, s) => [2 * s, 2 * s + 1]);
    const all = scoreStores(store, store, { backend });
    expectClose(all.scores, scoreVectors(backend, vectors, vectors, { speakers }).data, 1e-12);
    expect([...all.isTarget.subarray(0, 3)]).toEqual([1, 1, 0]);

    const rows = Uint32Array.from({ length: 30 }, (_, i) => i);
    const names = Array.from(rows, (row) => `u${row}`);
    const trials = {
      speakers: ['s0001', ...names.slice(1)],
      utterances: names,
      speakerIndex: rows,
      utteranceIndex: rows.toReversed(),
    };
    const expected = Array.from(
      rows,
      (row) => scoreVectors(backend, vectors, vectors, { speakers: [row ? [row] : [2, 3]] }).data[29 - row],
    );
    expectClose(scoreStores(store, store, { backend, trials }).scores, expected, 1e-10);
  });

  it('labels pairs by who speaks, warns of self-trials, and drops items with no vector only if told', async () => {
    const speakers = ['jos\u00e9', 'jose\u0301', 'ben', 'ben'];
    const items = speakers.map((speaker, u) => ({
      id: `u${u}`,
      arrays: { features: randomFrames(u < 3 ? 1 : 0, 2, u) },
      columns: { speaker },
    }));
    const store = await writeStore(fresh(), items);
    const trials = allPairs({ speakers: ['u0'], utterances: ['u0', 'u1', 'u2', 'u3'] });
    expect(() => scoreStores(store, store, { trials })).toThrow(/"u3": This item has no vector/);
    const { warnings, onEvent } = listening();
    expect([...scoreStores(store, store, { trials, skipBad: true, onEvent }).isTarget]).toEqual([1, 1, 0]);
    expect(warnings.join()).toMatch(/In 1 trial, such as "u0" against "u0".*Dropped 1 of 4/);
    const hopeless = allPairs({ speakers: ['u3'], utterances: ['u0'] });
    expect(() => scoreStores(store, store, { trials: hopeless, skipBad: true })).toThrow(
      /Mend the enrollment/,
    );
  });
});
