import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { matrixFromRows, pickRows, toFrames } from '../../src/core/arrays/matrix.js';
import { encodeNpy } from '../../src/core/io/npy.js';
import { keyedRandom } from '../../src/core/random.js';
import { storeItems } from '../../src/data/items/store-items.js';
import { buildStatistics } from '../../src/extraction/vectors/build-statistics.js';
import { buildUnits } from '../../src/extraction/vectors/build-units.js';
import { readMask } from '../../src/extraction/vectors/read-mask.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { saveModel } from '../../src/models/model-file.js';
import { readStatistics } from '../../src/models/statistics/statistics-store.js';
import { computeStatistics } from '../../src/models/statistics/statistics.js';
import { openStore } from '../../src/store/open-store.js';
import { writeStore } from '../../src/store/write-store.js';
import { sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const at = (name) => join(cwd, name);
const column = (values) => toFrames(matrixFromRows(values.map((value) => [value])));
const valuesOf = (store, item, array) => [...store.read(item, { array }).data];

describe('k-means units', () => {
  const model = { kind: 'kmeans', centres: matrixFromRows([[0], [10], [20]]) } as const;
  const items = [
    { id: 'a', arrays: { features: column([1, -2, 19, 9, 11, 12]) }, columns: { speaker: 'ann' } },
    { id: 'long', arrays: { features: column(Array.from({ length: 9000 }, (_, t) => (t < 5000 ? 8 : 30))) } },
  ];
  const provenance = { kind: 'features', settings: { ...featureSettings('kaldi-mfcc'), sampleRate: 8000 } };

  it('names the nearest centre of each frame, and keeps columns and timing', async () => {
    const source = await writeStore(at('frames'), items, { provenance });
    saveModel(at('kmeans'), model);
    const line = 'embed frames --model kmeans --features input --out units --threads 1';
    expect(sonorantJson(line.split(' '), { cwd })).toMatchObject({ items: 2, units: 9006, clusters: 3 });
    const store = openStore(at('units'));
    expect(valuesOf(store, 0, 'units')).toEqual([0, 0, 2, 1, 1, 1]);
    expect(store.read(1)).toEqual(source.read(1));
    expect(store.table).toEqual(source.table);
    expect(storeItems(store).timing).toMatchObject({ frameShift: 0.01, firstCentre: 0.0125 });
  }, 60_000);

  it('merges repeats, across blocks too', async () => {
    const source = await writeStore(at('frames'), items, { provenance });
    const { store } = await buildUnits(source, at('merged'), {
      model,
      mergeRepeats: true,
      features: 'centres',
    });
    const arraysOf = (item) => ['units', 'durations', 'features'].map((name) => valuesOf(store, item, name));
    expect(arraysOf(0).join(' ')).toBe('0,2,1 2,1,3 0,20,10');
    expect(arraysOf(1).join(' ')).toBe('1,2 5000,4000 10,20');
    expect(storeItems(store).timing).toBeNull();
  });

  it('refuses a frame that is not finite', async () => {
    await expect(buildUnits(column([1, NaN]), at('bad'), { model })).rejects.toThrow(/Frame 1.* is NaN/);
  });
});

describe('a mask on a plain matrix', () => {
  const [means, variances] = [matrixFromRows([[-1], [1]]), matrixFromRows([[1], [2]])];
  const ubm = { kind: 'gmm', weights: Float64Array.of(0.5, 0.5), means, variances } as const;
  const random = keyedRandom(0, 'mask');
  const mask = Uint8Array.from({ length: 9000 }, (_, row) => Number(row >= 10 && random.uniform() < 0.7));
  const frames = column(Array.from(mask, (marked) => (marked ? random.normal() : NaN)));
  const kept = pickRows(
    frames,
    [...mask.keys()].filter((row) => mask[row]),
  );
  const expected = computeStatistics(ubm, [kept]);

  it('sums what the marked rows alone would', async () => {
    expect(computeStatistics(ubm, [frames], { masks: [mask] })).toEqual(expected);
    expect(computeStatistics(ubm, [column([1])], { masks: [[false]] }).noSpeech).toEqual([0]);
    const per = [
      { start: 0, end: 10 },
      { start: 10, end: 9000 },
    ];
    const built = await buildStatistics(frames, at('stats'), { ubm, mask, per });
    expect(built).toMatchObject({ frames: kept.rows, noSpeech: 1 });
    expect(readStatistics(built.store, [1]).first).toEqual(expected.first);
    const fewer = await buildStatistics(frames, at('stats'), {
      ubm,
      mask: mask.with(mask.indexOf(1), 0),
      per,
    });
    expect(fewer.frames).toBe(kept.rows - 1);
  });

  it('comes from .npy or text, and is only zeros and ones', () => {
    writeFileSync(at('mask.npy'), Buffer.concat(encodeNpy({ shape: [3], data: Float32Array.of(1, 0, 1) })));
    writeFileSync(at('mask.txt'), 'TRUE\r\n0.0e+00 1\r\n');
    for (const name of ['mask.npy', 'mask.txt']) expect([...readMask(at(name), 3)]).toEqual([1, 0, 1]);
    expect(() => readMask(at('mask.npy'), 4)).toThrow(/3 values for 4 frames/);
    expect(() => computeStatistics(ubm, [column([1])], { masks: [[0.4]] })).toThrow(/Frame 0 has 0.4/);
  });
});
