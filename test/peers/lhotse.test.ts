// The rows on Lhotse in docs/coming-from.md, each run in both tools.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import * as sonorant from '../../src/index.js';
import { collect, realIds } from '../data/numbered-items.js';
import { describeWith, runPeer } from '../support/needs.js';
import { expectClose, randomFrames } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';

const { batchItems, iterateBatches, readCorpus, augmentItems } = sonorant;
const folder = scratchFolder();
const at = (...names) => join(folder, ...names);
const power = (samples) => samples.reduce((sum, value) => sum + value * value, 0) / samples.length;
const settings = sonorant.featureSettings('kaldi-fbank', {
  sampleRate: 16000,
  sampleScale: 1,
  bands: 80,
  highFrequency: -400,
  edges: 'mirror',
});

describeWith(['peers'], 'Lhotse', () => {
  let lhotse, corpus, waves, items, everyId;
  const firstOf = async (dataset) => [...(await dataset.get(0, 0)).arrays.waveform.data];
  const idsOf = (dataset) => Array.from({ length: dataset.length }, (_, i) => dataset.idAt(i));
  const buckets = (options = {}) =>
    batchItems(items, { order: 'bucketed', maxFrames: 300, size: 5, buckets: 2, ...options });
  const run = async (batches, options = {}) =>
    (await collect(iterateBatches(batches, { executor: sonorant.inlineExecutor, ...options }))).map(
      ({ ids }) => ids,
    );

  beforeAll(async () => {
    sonorant.writeSyntheticCorpus(folder, { speakers: 3, utterances: 6, wordsPerUtterance: 1 });
    const room = new Float32Array(400).map((_, i) => ({ 20: 0.9, 150: 0.4, 390: -0.2 })[i] ?? 0);
    const noise = randomFrames(48000, 1).data.map((value) => value / 10);
    for (const [place, name, samples] of [
      ['rooms', 'room', room],
      ['noise', 'noise', noise],
    ]) {
      mkdirSync(at(place));
      writeFileSync(at(place, `${name}.wav`), sonorant.encodeWav({ sampleRate: 16000, channels: [samples] }));
    }
    runPeer('python', [fileURLToPath(new URL('lhotse-side.py', import.meta.url)), folder]);
    lhotse = JSON.parse(readFileSync(at('results.json'), 'utf8'));
    corpus = await readCorpus(at('cuts.jsonl.gz'));
    waves = await sonorant.corpusItems(corpus);
    items = sonorant.storeItems((await sonorant.extractFeatures(corpus, at('fbank'), { settings })).store);
    everyId = idsOf(items).sort();
  });

  it('manifests are read, and those that change the audio are refused', async () => {
    const original = await readCorpus(at('corpus.csv'));
    for (const name of ['id', 'speaker', 'text'])
      expect(sonorant.columnTexts(corpus.table, name)).toEqual(sonorant.columnTexts(original.table, name));
    expect((await sonorant.auditCorpus(corpus)).seconds).toBeCloseTo(lhotse.seconds, 6);
    const part = await sonorant.readUtterance(sonorant.utteranceAt(await readCorpus(at('part.jsonl')), 0));
    expectClose(part.channels[0], lhotse.part, 0);
    for (const name of ['mixed', 'padded', 'faster'])
      await expect(readCorpus(at(`${name}.jsonl`))).rejects.toMatchObject({ code: 'unsupported' });
  });

  it('features agree, stored or on the fly', async () => {
    expect(idsOf(items).map((_, i) => items.lengthAt(i))).toEqual(lhotse.frames);
    expectClose((await items.get(0, 0)).arrays.features.data, lhotse.fbank.flat(), 0.01);
    const { features } = (await sonorant.featureItems(waves, settings).get(0, 0)).arrays;
    expectClose(features.data, lhotse.onTheFly.flat(), 0.01);
  });

  it('filters, subsets, crops and padding', async () => {
    const { speaker } = sonorant.recordAt(corpus.table, 0);
    expect(idsOf(sonorant.selectItems(items, (columns) => columns.speaker === speaker))).toEqual(
      lhotse.filtered,
    );
    expect(idsOf(sonorant.subsetItems(items, sonorant.selectUtterances(corpus, [1, 0])))).toEqual(
      lhotse.subset,
    );
    for (const place of ['start', 'end'])
      expectClose(await firstOf(sonorant.cropItems(waves, { length: 4000, at: place })), lhotse[place], 0);
    expectClose(
      await firstOf(batchItems(waves, { order: 'sequential', size: 1, minLength: 32000 })),
      lhotse.paddedAudio,
      0,
    );
    expectClose(lhotse.paddedFrame, new Array(80).fill(Math.log(1e-10)), 1e-5);
    const padded = await batchItems(items, { size: 1, minLength: 200 }).get(0, 0);
    expect(padded.arrays.features.data.at(-1)).toBe(0);
  });

  it('joins and mixes, though Lhotse draws each turn at random', () => {
    const rows = (...which) => sonorant.selectUtterances(corpus, which);
    expect(sonorant.columnTexts(sonorant.joinCorpora([rows(1), rows(0)]).table, 'id')).toEqual(
      lhotse.concatenated,
    );
    const ids = Array.from({ length: 400 }, (_, i) => String(i));
    const side = { ...corpus, origin: undefined, table: sonorant.tableFromColumns({ id: ids, path: ids }) };
    const [all, early] = ['all', 'first'].map((until) => {
      const options = { weights: [3, 1], until, names: ['a', 'b'], prefix: ['id'] };
      return sonorant.columnTexts(sonorant.joinCorpora([side, side], options).table, 'joined_from').join('');
    });
    const shareOfA = (turns) => turns.replaceAll('b', '').length / turns.length;
    expect(all.length).toBe(lhotse.muxed[0].length);
    expect(Math.abs(shareOfA(all.slice(0, 400)) - shareOfA(lhotse.muxed[0].slice(0, 400)))).toBeLessThan(
      0.07,
    );
    expect(Math.abs(shareOfA(early) - shareOfA(lhotse.muxed[1]))).toBeLessThan(0.06);
  });

  it('speed, noise and reverberation', async () => {
    const clean = await firstOf(waves);
    const error = (ours, theirs) => power(ours.map((value, i) => value - (theirs[i] ?? 0))) / power(theirs);
    const faster = await firstOf(augmentItems(waves, { speed: { factor: 1.1 } }));
    expect(Math.abs(faster.length - lhotse.faster.length)).toBeLessThanOrEqual(1);
    expect(error(faster, lhotse.faster)).toBeLessThan(0.01);
    const noisy = await firstOf(augmentItems(waves, { noise: { snr: 10, folder: at('noise') } }));
    expect(-10 * Math.log10(error(noisy, clean))).toBeCloseTo(lhotse.snr, 2);
    const reverberant = await firstOf(augmentItems(waves, { reverb: { folder: at('rooms') } }));
    expect(error(reverberant, lhotse.reverberant)).toBeLessThan(1e-3);
  });

  it.each([100, 800])("SpecAugment's preset masks and warps as much, on %i frames", async (frames) => {
    const data = new Float32Array(frames * 80).map((_, at) => Math.floor(at / 80) + (at % 80) / 100);
    const ramp = sonorant.arrayItems({ features: [{ rows: frames, cols: 80, data }] });
    const augmented = sonorant.specAugmentItems(ramp, { preset: 'lhotse' });
    const [rows, bands] = [frames, 80].map((length) => Array.from({ length }, (_, i) => i));
    const ours = { time: 0, bands: 0, moved: 0, untouched: 0 };
    const draws = 400;
    for (let epoch = 0; epoch < draws; epoch++) {
      const changed = (await augmented.get(0, epoch)).arrays.features.data;
      const keptRows = rows.filter((t) => bands.some((b) => changed[80 * t + b] !== changed[80 * t]));
      const keptBands = bands.filter((b) => rows.some((t) => changed[80 * t + b] !== changed[b]));
      const moved = Math.max(
        ...keptRows.map((t) => Math.abs(changed[80 * t + keptBands[0]] - data[80 * t + keptBands[0]])),
      );
      ours.time += (1 - keptRows.length / frames) / draws;
      ours.bands += (1 - keptBands.length / 80) / draws;
      ours.moved += moved / draws;
      ours.untouched += Number(moved === 0 && keptRows.length + keptBands.length === frames + 80) / draws;
    }
    // Each bound is about three standard errors of the difference.
    for (const [name, bound] of Object.entries({ time: 0.009, bands: 0.035, moved: 6, untouched: 0.07 }))
      expect(Math.abs(ours[name] - lhotse.specAugment[frames][name]), name).toBeLessThan(bound);
  });

  it('both budgets count the padding, and both drop short batches only when asked', async () => {
    const frames = (id) => items.lengthAt(idsOf(items).indexOf(id));
    for (const batches of [lhotse.batches, await run(buckets())]) {
      expect(batches.flat().sort()).toEqual(everyId);
      for (const ids of batches) {
        expect(ids.length).toBeLessThanOrEqual(5);
        expect(ids.length * Math.max(...ids.map(frames))).toBeLessThanOrEqual(300);
      }
    }
    for (const batches of [lhotse.dropped, await run(buckets({ last: 'drop' }))])
      expect(batches.flat().length).toBeLessThan(everyId.length);
  });

  it('ranks take equal steps, for which only Lhotse repeats items', async () => {
    const ours = await Promise.all([0, 1].map((index) => run(buckets(), { shard: { index, count: 2 } })));
    for (const [first, second] of [lhotse.ranks, ours]) {
      expect(first.length).toBe(second.length);
      expect([...first, ...second].flat().sort()).toEqual(everyId);
    }
    expect(lhotse.tooManyRanks.flat(2).filter((id) => id.includes('_dup'))).toHaveLength(1);
  });

  it('Lhotse shuffles only when asked', async () => {
    const members = (batches) => batches.map((ids) => ids.toSorted().join()).sort();
    expect(members(lhotse.epochs.false[0])).toEqual(members(lhotse.epochs.false[1]));
    expect(members(lhotse.epochs.true[0])).not.toEqual(members(lhotse.epochs.true[1]));
    expect(members(await run(buckets()))).not.toEqual(members(await run(buckets(), { firstEpoch: 1 })));
  });

  it("Lhotse's state replays the sampler, and skips what a DataLoader's workers had fetched", async () => {
    const [alone, withWorker] = lhotse.resumed;
    const sorted = (batches) => batches.map((ids) => ids.toSorted());
    expect([alone.replayed, sorted(alone.batches)]).toEqual([2, sorted(lhotse.uninterrupted)]);
    expect(sorted(withWorker.batches)).toEqual(sorted(lhotse.uninterrupted.toSpliced(2, 2)));

    const iterator = iterateBatches(buckets({ size: 2 }));
    const taken = [];
    for await (const batch of iterator) if (taken.push(batch) === 2) break;
    const rest = await run(buckets({ size: 2 }), { state: iterator.state() });
    expect([...realIds(taken), ...rest.flat()]).toEqual((await run(buckets({ size: 2 }))).flat());
  });
});
