import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { joinChunks } from '../../src/audio/audio.js';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { readAudio } from '../../src/audio/read-audio.js';
import { resample } from '../../src/audio/resample.js';
import { synthesiseSpeech } from '../../src/audio/synthesis/synthesise-speech.js';
import { encodeNpy } from '../../src/core/io/npy.js';
import { columnOf, textsOf } from '../../src/core/text/table.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { storeFeatureSettings, storeTiming } from '../../src/extraction/store-timing.js';
import { computeFeatures } from '../../src/features/compute-features.js';
import { joinFrames } from '../../src/features/frame-blocks.js';
import { FEATURE_PRESETS, featureSettings } from '../../src/features/settings/presets.js';
import { threadExecutor } from '../../src/node/threads/thread-executor.js';
import { extractFeatures } from '../../src/extraction/features/extract-features.js';
import { isStore } from '../../src/store/description.js';
import { writeStore } from '../../src/store/write-store.js';
import { mono, noise, spoken } from '../features/signals.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';

const CLIPS = [0, 1, 2, 3].map(
  (take) => synthesiseSpeech({ speaker: take >> 1, words: ['six', 'one'], take }).audio,
);
const MANIFEST = 'id,path,speaker\nu0,0.wav,ann\nu1,1.wav,ann\nu2,2.wav,bob\nu3,3.wav,bob\n';

/** A folder with four clips, their manifest, and a way to extract it. */
function workspace(manifest = MANIFEST) {
  const folder = scratchFolder();
  const at = (name: string) => join(folder, name);
  const put = (name: string, content) =>
    writeFileSync(at(name), content.channels ? encodeWav(content) : content);
  CLIPS.forEach((clip, i) => put(`${i}.wav`, clip));
  put('corpus.csv', manifest);
  const warnings: string[] = [];
  const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
  const extract = async (options, out = 'store', corpusOptions = {}) =>
    extractFeatures(await readCorpus(at('corpus.csv'), corpusOptions), at(out), { onEvent, ...options });
  return { folder, at, put, extract, warnings };
}

const columnMean = ({ rows, cols, data }, c: number, power = 1) =>
  data.reduce((sum, x, i) => (i % cols === c ? sum + x ** power : sum), 0) / rows;

describe('extractFeatures', () => {
  it.each(FEATURE_PRESETS)(
    'stores what computeFeatures gives with %s, for long recordings too',
    async (preset) => {
      const { at, put, extract } = workspace('id,path\nshort,0.wav\nlong,long.wav\n');
      put('long.wav', {
        sampleRate: 16000,
        channels: joinChunks(Array.from({ length: 70 }, (_, i) => CLIPS[i % 4].channels)),
      });
      const settings = featureSettings(
        preset,
        preset === 'speaker' ? { normalise: 'utterance', speechOnly: true, dither: 1 } : {},
      );
      const { store } = await extract({ settings });
      expect(storeFeatureSettings(store)).toEqual(settings);
      for (const [id, file] of [
        ['short', '0.wav'],
        ['long', 'long.wav'],
      ]) {
        const audio = await readAudio(at(file));
        if (id === 'long') expect(audio.channels[0].length).toBeGreaterThan(2 ** 20);
        const { features, linear, speech, bandwidth } = computeFeatures(audio, settings, { id });
        const expected = { features: features.data, linear: linear?.data, speech, bandwidth: [bandwidth] };
        for (const { name } of store.arrays)
          expectClose(store.read(store.indexOf(id), { array: name }).data, expected[name], 0);
      }
    },
  );

  it('computes only what changed, and everything when the settings do', async () => {
    const { put, extract } = workspace();
    const counts = async (options) => extract(options).then(({ computed, reused }) => [computed, reused]);
    expect(await counts({ settings: 'kaldi-mfcc' })).toEqual([4, 0]);
    expect(await counts({ settings: 'kaldi-mfcc' })).toEqual([0, 4]);
    put('1.wav', spoken.audio);
    expect(await counts({ settings: 'kaldi-mfcc' })).toEqual([1, 3]);
    expect(await counts({ settings: featureSettings('kaldi-mfcc', { lifter: 0 }) })).toEqual([4, 0]);
    expect(
      await counts({ settings: featureSettings('kaldi-mfcc', { lifter: 0 }), dtype: 'float16' }),
    ).toEqual([4, 0]);
  });

  it('lists all bad files in one error, or records them and goes on', async () => {
    const bad = ['missing', 'empty', 'cut', 'text', 'brief', 'silent'];
    const { at, put, extract } = workspace(MANIFEST + bad.map((name) => `${name},${name}.wav,cy\n`).join(''));
    put('empty.wav', '');
    put('cut.wav', readFileSync(at('0.wav')).subarray(0, 9000));
    put('text.wav', 'This is not audio.');
    put('brief.wav', mono(noise(100)));
    put('silent.wav', mono(new Float32Array(9000)));

    const { message } = await extract({ settings: 'speaker' }).catch((error) => error);
    bad.forEach((name, i) => expect(message).toMatch(new RegExp(`row ${6 + i}: .*${name}.wav`)));
    expect(message).toContain('`skipBad`');
    expect(isStore(at('store'))).toBe(false);

    const { store, skipped } = await extract({ settings: 'speaker', skipBad: true });
    expect(skipped.map(({ id }) => id)).toEqual(bad);
    expect(store.length).toBe(4);
    expect(store.provenance.skipped).toMatchObject(bad.map((id) => ({ id })));
  });

  it('names a bad file once, however many copies it was to have', async () => {
    const { extract, warnings } = workspace(`${MANIFEST}u4,gone.wav,bob\nu5,lost.wav,bob\n`);
    const options = { settings: 'kaldi-fbank', augment: { copies: 2, settings: { gain: {} } } };
    const { message } = await extract(options).catch((error) => error);
    await extract({ ...options, skipBad: true });
    for (const told of [message, warnings.join()]) expect(told.match(/gone.wav/g)).toHaveLength(1);
  });

  it('counts the segments that it cuts, and does not reuse them where no cut is allowed', async () => {
    const { put, extract, warnings } = workspace('path,start,end\n0.wav,0,0.2\n0.wav,0.2,5\nlong.wav,1,71\n');
    put('long.wav', { sampleRate: 16000, channels: [noise(70 * 16000)] });
    await extract({ settings: 'kaldi-fbank' }, 'store', { maxOverrun: 5 });
    expect(warnings).toEqual([expect.stringContaining('Cut 2 segments')]);
    await expect(extract({ settings: 'kaldi-fbank' })).rejects.toThrow(/2 of 3 items/);
  });

  it('resamples mixed rates if the settings name one, and otherwise warns', async () => {
    const { put, extract, warnings } = workspace();
    put('1.wav', resample(CLIPS[0], 48000));
    const same = (
      await extract({ settings: featureSettings('librosa-mel', { sampleRate: 16000, highFrequency: 7000 }) })
    ).store;
    expectClose(same.read(1).data, same.read(0).data, 1e-3 * Math.max(...same.read(0).data));
    expect(warnings).toEqual([]);
    const { store } = await extract({ settings: 'librosa-mel' }, 'own');
    expect(warnings).toEqual([expect.stringContaining('3 at 16,000 Hz; 1 at 48,000 Hz')]);
    expect([0, 1].map((index) => storeTiming(store, index).frameShift)).toEqual([512 / 16000, 512 / 48000]);
  });

  it('reads segments that are listed out of order', async () => {
    const { at, extract } = workspace('id,path,start,end\nc,0.wav,0.6,0.9\nx,1.wav,0,0.5\na,0.wav,0.1,0.7\n');
    const { store } = await extract({ settings: 'kaldi-fbank' });
    const expected = computeFeatures(
      await readAudio(at('0.wav'), { start: 0.1, end: 0.7 }),
      featureSettings('kaldi-fbank'),
    );
    expect([...store.rowCounts()]).toEqual([28, 48, 58]);
    expectClose(store.read(2).data, expected.features.data, 0);
  });

  it('normalises by speaker, and recomputes only the speaker of a changed file', async () => {
    const { put, extract } = workspace();
    const settings = featureSettings('kaldi-mfcc', { normalise: 'speaker', normaliseVariance: true });
    await extract({ settings });
    put('3.wav', spoken.audio);
    const { store, computed } = await extract({ settings });
    expect(computed).toBe(2);
    for (const items of [
      [0, 1],
      [2, 3],
    ]) {
      const frames = joinFrames(items.map((item) => store.readFrames(item)));
      expectClose([columnMean(frames, 3), columnMean(frames, 3, 2)], [0, 1], 1e-5);
    }
    expect(Math.abs(columnMean(store.readFrames(3), 3))).toBeGreaterThan(0.01);

    const whole = (await extract({ settings: featureSettings(settings, { normalise: 'corpus' }) }, 'whole'))
      .store;
    expect(columnMean(joinFrames([0, 1, 2, 3].map((item) => whole.readFrames(item))), 3)).toBeCloseTo(0, 5);
    expect(Math.abs(columnMean(joinFrames([whole.readFrames(0), whole.readFrames(1)]), 3))).toBeGreaterThan(
      0.01,
    );
  });

  it('keeps the frames of supplied masks, and follows a change to one', async () => {
    const { at, extract } = workspace();
    const all = (await extract({ settings: 'kaldi-fbank' }, 'all')).store;
    const masksKeeping = (counts: number[]) =>
      writeStore(
        at('masks'),
        counts.map((count, i) => {
          const data = new Uint8Array(all.rowCount(i)).fill(1, 5, 5 + count);
          return { id: `u${i}`, arrays: { speech: { rows: data.length, cols: 1, data } } };
        }),
      );
    const settings = featureSettings('kaldi-fbank', { speechOnly: true });
    await extract({ settings, speechMasks: await masksKeeping([1, 2, 3, 4]) });
    const { store, computed, speechFrames } = await extract({
      settings,
      speechMasks: await masksKeeping([1, 2, 3, 9]),
    });
    expect([computed, speechFrames]).toEqual([1, 15]);
    expectClose(store.read(3).data, all.read(3, { start: 5, end: 14 }).data, 0);
    expect(() => storeTiming(store)).toThrow(/only speech frames/);
    await expect(extract({ settings, speechMasks: await masksKeeping([1]) })).rejects.toThrow(/no item "u1"/);
  });

  it('adds seeded copies, the same on threads and after an earlier extraction', async () => {
    const { at, put, extract } = workspace(`${MANIFEST}silent,silent.wav,cy\n`);
    put('silent.wav', mono(noise(9000)));
    mkdirSync(at('noises'));
    put('noises/hiss.wav', mono(noise(30000)));
    const effects = { speed: {}, noise: { folder: at('noises') } };
    const options = (copies: number, seed = 0) => ({
      settings: 'speaker',
      skipBad: true,
      augment: { copies, seed, settings: effects },
    });
    await extract(options(1));
    const { store, computed } = await extract(options(2));
    expect([store.length, computed]).toEqual([12, 4]);
    const firstCells = (name: string) => textsOf(columnOf(store.table, name)).slice(0, 4).join();
    expect(['id', 'original', 'copy', 'speaker'].map(firstCells)).toEqual([
      'u0,u0~1,u0~2,u1',
      'u0,u0,u0,u1',
      '0,1,2,0',
      'ann,ann,ann,ann',
    ]);
    expect(new Set([0, 1, 2].map((item) => store.read(item).data[85])).size).toBe(3);
    expect(JSON.stringify(store.provenance)).not.toContain(at(''));

    const executor = threadExecutor(2);
    const threaded = await extract({ ...options(2), executor }, 'threaded').finally(() => executor.close());
    expect(threaded.store.fingerprint).toBe(store.fingerprint);
    expect((await extract(options(2, 1), 'reseeded')).store.read(1).data[85]).not.toBe(
      store.read(1).data[85],
    );
  });

  it('gathers precomputed features with time on either axis', async () => {
    const { put, extract } = workspace('filename,label\na.npy,yes\n');
    put('a.npy', Buffer.concat([...encodeNpy({ shape: [2, 3], data: Float64Array.of(1, 2, 3, 4, 5, 6) })]));
    const { store } = await extract({ dtype: 'float16' }, 'store', { timeAxis: 'last' });
    expect(store.read(0)).toEqual({ rows: 3, cols: 2, data: Float32Array.of(1, 4, 2, 5, 3, 6) });
    await expect(extract({ settings: 'whisper' }, 'store', { timeAxis: 'last' })).rejects.toThrow(
      /precomputed/,
    );
  });
});

describe('sonorant features', () => {
  it('changes the preset by the file, and the file by the flags', () => {
    const { folder, put } = workspace();
    put('f.yaml', 'preset: speaker\nbands: 50\ncepstra: 30\n');
    const flags =
      '--config f.yaml --cepstra 20 --no-energy --dynamic-range none --high-frequency -200 --seed 5 --threads 1';
    const result = sonorantJson(['features', 'corpus.csv', '--out', 'store', ...flags.split(' ')], {
      cwd: folder,
    });
    expect(result).toMatchObject({ items: 4, dimensions: 40, computed: 4, skipped: [] });
    expect(result.settings).toEqual(
      featureSettings('speaker', {
        bands: 50,
        cepstra: 20,
        energy: false,
        dynamicRange: null,
        highFrequency: -200,
      }),
    );
  });

  it('names the presets when none is chosen', () => {
    const { status, stderr } = sonorant(['features', 'corpus.csv', '--out', 'store'], {
      cwd: workspace().folder,
    });
    expect(status).toBe(1);
    expect(stderr).toMatch(/Pass --preset with one of: kaldi-mfcc/);
  });
});
