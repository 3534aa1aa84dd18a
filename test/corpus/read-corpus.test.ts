import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { encodeNpy } from '../../src/core/io/npy.js';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { readUtterance } from '../../src/corpus/utterance-audio.js';
import { readUtteranceFeatures } from '../../src/corpus/utterance-features.js';
import { utteranceKey } from '../../src/corpus/utterance-key.js';
import { auditCorpus } from '../../src/corpus/audit/audit-corpus.js';
import { describeWith, python, shared } from '../support/needs.js';
import { emptyFiles, folderWith, recordsOf, tone, wavOf } from './files.js';

const jsonLines = (...records) => records.map((record) => JSON.stringify(record)).join('\n');
/** Sample i of channel 0 is i steps of 16 bits, and of channel 1 the negative. */
const RAMP = wavOf(
  1,
  (i) => i / 32768,
  (i) => -i / 32768,
);
const ends = ({ channels }) => channels.map((samples) => [samples[0] * 32768, samples.at(-1) * 32768]);

describe('folders', () => {
  it('refuses an unfinished store as that, and not for the arrays in it', async () => {
    const folder = emptyFiles('.sonorant-receipts/0.json', 'shards/0.npy');
    await expect(readCorpus(folder)).rejects.toThrow(/The store is unfinished/);
  });

  it('takes subfolders for speakers, and leaves litter out', async () => {
    const folder = emptyFiles(
      'ann/1.WAV',
      'ann/._1.WAV',
      'ann/.DS_Store',
      'bob/day1/1.wav',
      'bob/day1/1.flac',
      'shortcuts.json',
    );
    symlinkSync(folder, join(folder, 'bob/loop'));
    expect(recordsOf(await readCorpus(folder)).map(({ id, speaker }) => [id, speaker])).toEqual([
      ['ann/1', 'ann'],
      ['bob/day1/1.flac', 'bob'],
      ['bob/day1/1.wav', 'bob'],
    ]);
  });

  it('looks past a lone audio folder, but not past a lone speaker', async () => {
    const speakers = async (...names) =>
      recordsOf(await readCorpus(emptyFiles(...names))).map(({ speaker }) => speaker);
    expect(await speakers('wav/ann/1.wav', 'wav/bob/1.wav')).toEqual(['ann', 'bob']);
    expect(await speakers('ann/may/1.wav', 'ann/june/1.wav')).toEqual(['ann', 'ann']);
  });

  it.each([
    ['{label}_{speaker}_*', { label: '7', speaker: 'jo' }],
    ['{label}/*', { label: 'b' }],
    ['{label}/**', { label: 'a' }],
    ['*_{take}.wav', { take: '12', speaker: 'a' }],
    ['_(?<speaker>[a-z]+)_', { speaker: 'jo' }],
  ])('fills columns from the pattern %s', async (pattern, columns) => {
    const [record] = recordsOf(await readCorpus(emptyFiles('a/b/7_jo_12.wav'), { pattern }));
    expect(record).toEqual({ id: 'a/b/7_jo_12', path: 'a/b/7_jo_12.wav', ...columns });
  });

  it('names a file that the pattern does not fit, and a folder with no audio', async () => {
    await expect(readCorpus(emptyFiles('x.wav'), { pattern: '{a}_{b}' })).rejects.toThrow(
      /"x\.wav" does not match/,
    );
    await expect(readCorpus(emptyFiles('x.txt'))).rejects.toThrow(/no audio files, only x\.txt/);
  });
});

describe("other tools' layouts", () => {
  it('reads JSON Lines, with offsets, durations and long ids', async () => {
    const line =
      '{"id": 12345678901234567891, "audio_filepath": "a.wav", "offset": 0.1, "duration": 0.2, "x": NaN}';
    expect(recordsOf(await readCorpus(join(folderWith({ 'm.json': line }), 'm.json')))).toEqual([
      { id: '12345678901234567891', path: 'a.wav', start: '0.1', duration: '0.2', end: '0.3', x: '' },
    ]);
  });

  it('reads LJSpeech and Common Voice, whose quotation marks are text', async () => {
    const lj = await readCorpus(
      folderWith({ 'metadata.csv': 'a|"No. 1, he|"Number one, he\n', 'wavs/a.wav': '' }),
    );
    expect(recordsOf(lj)).toEqual([
      { id: 'a', path: 'wavs/a.wav', text: '"Number one, he', raw_text: '"No. 1, he' },
    ]);
    const folder = folderWith({
      'validated.tsv': 'client_id\tpath\tsentence\nc1\ta.mp3\t"Open\nc2\tb.mp3\tx\n',
      'clips/a.mp3': '',
    });
    const voice = await readCorpus(folder);
    expect(recordsOf(voice)[0]).toEqual({ id: 'a', speaker: 'c1', path: 'a.mp3', text: '"Open' });
    expect(utteranceAt(voice, 0).path).toBe(join(folder, 'clips/a.mp3'));
  });

  it("reads a Kaldi directory whose paths start at its recipe's folder", async () => {
    const folder = folderWith({
      'audio/r.wav': RAMP,
      'data/train/wav.scp': 'r audio/r.wav\n',
      'data/train/segments': 'u1 r 0.25 0.5 1\nu2 r 0.5 -1 0\n',
      'data/train/utt2spk': 'u2 bob\nu1 ann\n',
      'data/train/text': 'u1 good  day\nu2\n',
      'data/train/spk2gender': 'ann f\nbob m\n',
    });
    const corpus = await readCorpus(join(folder, 'data/train'));
    expect(recordsOf(corpus)[0]).toMatchObject({ id: 'u1', speaker: 'ann', text: 'good  day', gender: 'f' });
    expect(ends(await readUtterance(utteranceAt(corpus, 0), { channel: 'mix' }))).toEqual([[-2000, -3999]]);
    expect(ends(await readUtterance(utteranceAt(corpus, 1), { start: 0.25 }))).toEqual([[6000, 7999]]);
    writeFileSync(join(folder, 'data/train/segments'), 'u1 r 0 1\nu2 q 0 1\n');
    await expect(readCorpus(join(folder, 'data/train'))).rejects.toThrow(
      /segments, line 2: wav\.scp has no recording "q"/,
    );
  });

  it('runs a command only when allowed', async () => {
    const folder = folderWith({
      'r.wav': RAMP,
      'wav.scp': 'r touch ran && cat r.wav |\nq cat missing.wav |\n',
    });
    await expect(readCorpus(folder, { root: folder })).rejects.toThrow(/line 1: .*`allowCommands`/);
    expect(existsSync(join(folder, 'ran'))).toBe(false);
    const corpus = await readCorpus(folder, { root: folder, allowCommands: true });
    expect(ends(await readUtterance(utteranceAt(corpus, 0)))[0]).toEqual([0, 7999]);
    await expect(readUtterance(utteranceAt(corpus, 1))).rejects.toThrow(/line 2: .*missing\.wav/);
  });

  it('reads Lhotse supervisions and cuts, and refuses what would need mixing', async () => {
    const recording = {
      id: 'r',
      sources: [{ type: 'file', channels: [2, 3], source: 'r.wav' }],
      duration: 1,
    };
    const supervision = {
      id: 's',
      recording_id: 'r',
      start: 0.25,
      duration: 0.25,
      channel: 3,
      speaker: 'ann',
      text: 'a',
    };
    const cut = { id: 'c', type: 'MonoCut', start: 0.5, duration: 0.5, channel: 2, recording };
    const folder = folderWith({
      'r.wav': RAMP,
      'x_recordings.jsonl.gz': gzipSync(jsonLines(recording)),
      'x_supervisions.jsonl.gz': gzipSync(jsonLines(supervision)),
      'c.jsonl': jsonLines({ ...cut, supervisions: [supervision, { ...supervision, text: 'b' }] }),
      'mixed.jsonl': jsonLines({ id: 'm', type: 'MixedCut', tracks: [] }),
      'fast.jsonl': jsonLines({ ...recording, transforms: [{ name: 'Speed' }] }),
    });
    expect(ends(await readUtterance(utteranceAt(await readCorpus(folder), 0)))).toEqual([[-2000, -3999]]);
    const cuts = await readCorpus(join(folder, 'c.jsonl'));
    expect(recordsOf(cuts)[0]).toMatchObject({ id: 'c', speaker: 'ann', text: 'a b' });
    expect(ends(await readUtterance(utteranceAt(cuts, 0)))).toEqual([[4000, 7999]]);
    await expect(readCorpus(join(folder, 'mixed.jsonl'))).rejects.toThrow(/MixedCut has no recording/);
    await expect(readCorpus(join(folder, 'fast.jsonl'))).rejects.toThrow(/Speed transform/);
  });
});

describe('utterances', () => {
  it('opens a moved corpus by its root or a new prefix, and says so when neither is given', async () => {
    const audio = folderWith({ 'ann/1.wav': tone(1) });
    const manifest = join(folderWith({ 'm.csv': 'path\nC:\\old\\ann\\1.wav\n' }), 'm.csv');
    for (const options of [{ root: audio }, { replacePrefix: { from: 'C:\\old\\', to: audio } }]) {
      expect(utteranceAt(await readCorpus(manifest, options), 0).path).toBe(join(audio, 'ann/1.wav'));
    }
    await expect(readUtterance(utteranceAt(await readCorpus(manifest), 0))).rejects.toThrow(
      /row 2: .*`root`/,
    );
    await expect(readCorpus(manifest, { replacePrefix: { from: 'D:', to: '' } })).rejects.toThrow(
      /No path starts/,
    );
  });

  it('names the row of a segment past the end, unless it may be cut', async () => {
    const manifest = join(
      folderWith({ 'r.wav': RAMP, 'm.csv': 'path,start,end\nr.wav,0,0.5\nr.wav,0.5,1.5\n' }),
      'm.csv',
    );
    const read = async (row, maxOverrun) =>
      ends(await readUtterance(utteranceAt(await readCorpus(manifest, { maxOverrun }), row)))[0];
    for (const allowed of [undefined, 0.4])
      await expect(read(1, allowed)).rejects.toThrow(/row 3: .*passes the end.*`maxOverrun` to 0.5 /);
    expect([await read(0, 0.5), await read(1, 0.5)]).toEqual([
      [0, 3999],
      [4000, 7999],
    ]);
  });

  it('cuts a Kaldi segment as far as Kaldi does, at any rate, and never one that starts past the end', async () => {
    const folder = folderWith({
      'r.wav': RAMP,
      'wav.scp': 'r r.wav',
      segments: 'a r 0.5 1.5\nb r 0.5 1.503\nc r 1.1 1.2',
    });
    const corpus = await readCorpus(folder);
    const read = (row, sampleRate) => readUtterance(utteranceAt(corpus, row), { sampleRate });
    for (const rate of [8000, 22050]) expect((await read(0, rate)).channels[0]).toHaveLength(rate / 2);
    await expect(read(1)).rejects.toThrow(/line 2: .*`maxOverrun` to 0.51 /);
    await expect(read(2)).rejects.toThrow(/line 3: .*Check its start and end/);
  });

  it('says that a Kaldi directory with no segments lists nothing', () =>
    expect(readCorpus(folderWith({ 'wav.scp': 'r r.wav', segments: '' }))).rejects.toThrow('lists nothing'));

  it('opens a file once for its segments', async () => {
    const folder = folderWith({
      'r.wav': RAMP,
      'wav.scp': 'r echo >> runs; cat r.wav |',
      segments: 'a r 0 0.2\nb r 0.4 0.6\nc r 0.2 0.4',
    });
    expect(
      (await auditCorpus(await readCorpus(folder, { root: folder, allowCommands: true }))).seconds,
    ).toBeCloseTo(0.6);
    expect(readFileSync(join(folder, 'runs'), 'utf8')).toBe('\n');
  });

  it('has a key that follows the audio, not its place', async () => {
    const keyOf = async (name, audio) =>
      utteranceKey(utteranceAt(await readCorpus(folderWith({ [name]: audio })), 0));
    expect(await keyOf('a.wav', tone(1))).toBe(await keyOf('b.wav', tone(1)));
    expect(await keyOf('a.wav', tone(1))).not.toBe(await keyOf('a.wav', tone(2)));
  });

  it('reads precomputed features with time on either axis', async () => {
    const array = Buffer.concat(encodeNpy({ shape: [2, 3], data: Float64Array.of(1, 2, 3, 4, 5, 6) }));
    const manifest = join(folderWith({ 'f.npy': array, 'm.csv': 'filename,label\nf.npy,x\n' }), 'm.csv');
    const read = async (timeAxis) =>
      readUtteranceFeatures(utteranceAt(await readCorpus(manifest, { timeAxis }), 0), { start: 1 });
    expect(await read('first')).toEqual({ shape: [1, 3], data: Float32Array.of(4, 5, 6) });
    expect(await read('last')).toEqual({ shape: [2, 2], data: Float32Array.of(2, 5, 3, 6) });
  });
});

describeWith(['peers'], "pyarrow's Parquet", () => {
  it('gives embedded audio, listed paths and class names', async () => {
    const folder = folderWith({ 'r.wav': RAMP, 't.wav': tone(1) });
    python(
      `import sys, os, json, pyarrow as pa, pyarrow.parquet as pq
os.chdir(sys.argv[1]); os.mkdir('shards')
names = ['t.wav', 't.wav', 'r.wav']; data = [open(name, 'rb').read() for name in names]
info = {'huggingface': json.dumps({'info': {'features': {'label': {'names': ['no', 'yes']}}}})}
for shard in 'ab':
    audio = [{'bytes': b, 'path': f'{shard}{i}.wav'} for i, b in enumerate(data)]
    table = pa.table({'audio': audio, 'speaker_id': [7, 7, 8], 'label': [0, 0, 1]}, metadata=info)
    pq.write_table(table, f'shards/{shard}.parquet', row_group_size=2, compression='zstd')
pq.write_table(pa.table({'audio': data}), 'bare.parquet')
local = pa.array([{'bytes': None, 'path': n} for n in names], pa.struct([('bytes', pa.binary()), ('path', pa.string())]))
pq.write_table(pa.table({'id': ['x', 'y', 'z'], 'audio': local}), 'paths.parquet')`,
      folder,
    );
    const shards = await readCorpus(join(folder, 'shards'));
    expect(recordsOf(shards)[5]).toEqual({
      id: 'b2',
      path: 'b.parquet',
      parquet_row: '2',
      original_path: 'b2.wav',
      speaker: '8',
      label: 'yes',
    });
    for (const name of ['shards', 'bare.parquet', 'paths.parquet']) {
      const corpus = await readCorpus(join(folder, name));
      expect((await readUtterance(utteranceAt(corpus, 1))).channels[0].length, name).toBe(2000);
      expect(ends(await readUtterance(utteranceAt(corpus, 2)))[0], name).toEqual([0, 7999]);
    }
  });
});

describeWith(['shared', 'sox'], "other tools' manifests", () => {
  const audit = async (path, options) =>
    auditCorpus(await readCorpus(shared('data', path), { allowCommands: true, ...options }));

  it('load, with their quirks', async () => {
    expect((await audit('formats/lhotse/ljspeech/cuts.json')).seconds).toBeCloseTo(
      (33949 + 35229) / 22050,
      6,
    );
    expect(await audit('ljspeech')).toMatchObject({
      kind: 'ljspeech',
      utterances: 8,
      unreadable: { count: 0 },
    });
    const kaldi = 'formats/lhotse/mini_librispeech2';
    expect((await audit(kaldi)).unreadable.items).toMatchObject([
      { where: expect.stringContaining('segments, line 1') },
    ]);
    expect(await audit(kaldi, { maxOverrun: 1 })).toMatchObject({
      seconds: expect.closeTo(35.55),
      cut: { count: 1 },
    });
    for (const name of ['recordings', 'supervisions', 'features']) {
      expect(
        (await audit(`${kaldi}/lhotse/${name}.jsonl.gz`, { maxOverrun: 1 })).unreadable.count,
        name,
      ).toBe(0);
    }
  });
});
