import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { auditCorpus } from '../../src/corpus/audit/audit-corpus.js';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readUtterance } from '../../src/corpus/utterance-audio.js';
import { describeWith, python, shared } from '../support/needs.js';
import { folderWith, readWithEvents, tone } from './files.js';

const AUDIO = {
  'a.wav': tone(1, 1),
  'b.wav': encodeWav({ sampleRate: 22050, channels: [new Float32Array(22050)] }),
};
const read = (name, text, others = AUDIO) =>
  readWithEvents(join(folderWith({ [name]: text, ...others }), name));
const lengthsOf = (corpus) =>
  Promise.all(
    Array.from(
      { length: corpus.table.length },
      async (_, row) => (await readUtterance(utteranceAt(corpus, row))).channels[0].length,
    ),
  );

describe("SpeechBrain's manifests", () => {
  it.each([
    [
      "a segment's duration",
      'm.csv',
      'ID,duration,wav,start,stop,spk_id\nu,0.5,a.wav,1,4001,ann\nv,0.1,b.wav,7,2212,ann',
    ],
    [
      "a file's duration",
      'm.csv',
      'ID,duration,wav,start,stop,spk_id\nu,1.0,$data_root/a.wav,1,4001,ann\nv,1.0,$data_root/b.wav,7,2212,ann',
    ],
    [
      'capitals and grouped digits',
      'm.csv',
      'id;DURATION;WAV;START;STOP;SPK_ID\nu;0,5;a.wav;1;4 001;ann\nv;0,1;b.wav;7;2 212;ann',
    ],
    [
      'two decimal places',
      'm.csv',
      'ID;duration;wav;start;stop;spk_id\nu;0,50;a.wav;1,00;4001,00;ann\nv;0,10;b.wav;7,00;2212,00;ann',
    ],
    [
      'nested times',
      'm.json',
      JSON.stringify({
        u: { wav: { file: '{data_root}/a.wav', start: 1, stop: 4001 }, spk_id: 'ann' },
        v: { wav: { file: '{data_root}/b.wav', start: 19845, stop: 19845 }, spk_id: 'ann' },
      }),
    ],
  ])("count samples at each file's own rate, with %s", async (_, name, text) => {
    const { corpus, records } = await read(name, text);
    expect(records[0]).toMatchObject({ id: 'u', speaker: 'ann', start: '0.000125', end: '0.500125' });
    expect(await lengthsOf(corpus)).toEqual([4000, 2205]);
  });

  it.each([',', '-1,-1'])('read a whole file where the times are "%s"', async (times) => {
    const text = `ID,duration,wav,start,stop\nu,1,b.wav,${times}\nv,0.5,a.wav,4000,8000`;
    expect(await lengthsOf((await read('m.csv', text)).corpus)).toEqual([22050, 4000]);
  });

  it.each([
    ['seconds', 'ID,duration,wav,start,stop\nu,1,a.wav,0,1', '1'],
    ['milliseconds', 'ID,duration,wav,start,stop\nu,0.5,a.wav,0,500', '500'],
  ])('are not confused with times in %s', async (_, text, end) => {
    expect((await read('m.csv', text)).records[0].end).toBe(end);
  });

  it.each([undefined, 2])('may be keyed by id, in the order of the file', async (indent) => {
    const text = JSON.stringify({ x9: { wav: 'a.wav', words: '{"a"}' }, x1: { wav: 'b.wav' } }, null, indent);
    const { records } = await read('m.json', text.replaceAll('x', ''));
    expect(records.map(({ id, path }) => [id, path])).toEqual([
      ['9', 'a.wav'],
      ['1', 'b.wav'],
    ]);
    await expect(read('m.json', text.replace('x9', 'x1'))).rejects.toThrow('"x1" is a duplicate');
  });
});

describe('manifests', () => {
  it.each([
    '{"audio": {"path": "a.wav"}}',
    '// a note\r\n[\r\n  # another\r\n{"path": "a.wav"}]',
    '{\n"path": "a.wav"\n}',
    '{"version": 1, "data": [{"path": "a.wav"}]}',
  ])('read %j as one utterance', async (text) =>
    expect((await read('m.json', text)).records).toEqual([{ id: 'a', path: 'a.wav' }]),
  );

  it('refuse a point that may mark thousands, where other columns have decimal commas', async () => {
    await expect(read('m.csv', 'path;start;end;level\na.wav;1.200;2.500;0,5')).rejects.toThrow(
      'could be thousands',
    );
    for (const row of ['1.200;2.500;5', '0.200;2.500;0,5'])
      expect(+(await read('m.csv', `path;start;end;level\na.wav;${row}`)).records[0].end).toBe(2.5);
  });

  it("run a segment's command again once its file is rewritten", async () => {
    const folder = folderWith({ 'wav.scp': 'r cat a.wav |', segments: 'u r 0.1 -1', 'a.wav': tone(1, 1) });
    const { corpus } = await readWithEvents(folder, { allowCommands: true, root: folder });
    expect(await lengthsOf(corpus)).toEqual([7200]);
    writeFileSync(join(folder, 'a.wav'), tone(1, 0.5));
    expect(await lengthsOf(corpus)).toEqual([3200]);
  });

  it('take begin_time for the start, and warn of times that they cannot use', async () => {
    expect(await lengthsOf((await read('m.csv', 'path,begin_time,end_time\na.wav,0.5,0.75')).corpus)).toEqual(
      [2000],
    );
    expect((await read('m.csv', 'path,start_ms,end_ms\na.wav,500,750')).warnings).toEqual([
      expect.stringContaining('"start_ms" is not in seconds'),
    ]);
  });

  it('find files and join speakers that differ only in Unicode form', async () => {
    const [composed, apart] = ['NFC', 'NFD'].map((form) => 'Zoë'.normalize(form));
    const { corpus, records } = await read(
      'm.csv',
      `path,speaker\n${composed}/${composed}1.wav,${composed}\n${apart}/${apart}2.wav,${apart}`,
      { [`${apart}/${apart}1.wav`]: tone(1), [`${apart}/${composed}2.wav`]: tone(1, 1) },
    );
    expect(await lengthsOf(corpus)).toEqual([2000, 8000]);
    expect(records.map(({ id, speaker }) => [id, speaker])).toEqual([
      [`${composed}1`, composed],
      [`${apart}2`, composed],
    ]);
  });

  it("keep Lhotse's custom fields, and let none change the audio", async () => {
    const recording = { id: 'r', sources: [{ type: 'file', channels: [0], source: 'a.wav' }], duration: 1 };
    const supervisions = [{ speaker: 'ann', custom: { tags: ['x', 'y'], channel: 3 } }];
    const cut = {
      id: 'c',
      start: 0,
      duration: 0.5,
      channel: 0,
      recording,
      supervisions,
      custom: { label: 'dog', start: 9, speaker: 'bob' },
    };
    const { corpus, records } = await read('cuts.jsonl', JSON.stringify(cut));
    expect(records[0]).toMatchObject({
      label: 'dog',
      tags: '["x","y"]',
      speaker: 'ann',
      custom_speaker: 'bob',
      custom_start: '9',
      custom_channel: '3',
    });
    expect(await lengthsOf(corpus)).toEqual([4000]);
  });

  it("of an audio folder may give the times of a clip's source, which a plain CSV may not", async () => {
    const text = 'file_name,start,end\na.wav,30,31';
    const { corpus, records } = await readWithEvents(folderWith({ ...AUDIO, 'metadata.csv': text }));
    expect(records).toEqual([{ id: 'a', path: 'a.wav', source_start: '30', source_end: '31' }]);
    expect(await lengthsOf(corpus)).toEqual([8000]);
    await expect(lengthsOf((await read('m.csv', text)).corpus)).rejects.toThrow('passes the end');
  });
});

describeWith(['peers'], 'Parquet', () => {
  it('tells clips that are already cut from segments, and takes repeated ids and metadata.parquet', async () => {
    const folder = folderWith({ ...AUDIO, 'train/a.wav': tone(1) });
    python(
      `import sys, os, pyarrow as pa, pyarrow.parquet as pq
os.chdir(sys.argv[1])
audio = [{'bytes': open('a.wav', 'rb').read(), 'path': f'{i}.wav'} for i in range(2)]
for name, columns in {
    'cut': {'start': [0, 0.25], 'end': [1, 1.25], 'channel': [1, 1]},
    'padded': {'offset': [10.0, 20.0], 'duration': [0.5, 0.5]},
    'segments': {'start': [0, 0.25], 'end': [0.5, 1]},
    'started': {'start': [10.0, 20.0]},
    'repeated': {'id': [7, 7]},
}.items():
    pq.write_table(pa.table({'audio': audio, **columns}), name + '.parquet')
pq.write_table(pa.table({'file_name': ['a.wav'], 'speaker_id': ['ann']}), 'train/metadata.parquet')`,
      folder,
    );
    const expected = {
      cut: [8000, 8000],
      padded: [8000, 8000],
      segments: [4000, 6000],
      started: [8000, 8000],
      repeated: [8000, 8000],
    };
    for (const [name, lengths] of Object.entries(expected))
      expect(await lengthsOf((await readWithEvents(join(folder, `${name}.parquet`))).corpus), name).toEqual(
        lengths,
      );
    expect((await readWithEvents(join(folder, 'repeated.parquet'))).records[1]).toMatchObject({
      id: '1',
      original_id: '7',
    });
    for (const path of [folder, join(folder, 'train')])
      expect((await readWithEvents(path)).records).toMatchObject([{ speaker: 'ann', split: 'train' }]);
  });
});

describeWith(['shared'], 'the shared cases', () => {
  it.each([
    ['corpora/audiofolder', undefined, ['spk2', 'spk0', 'spk1']],
    ['corpora/source-times.parquet', 9.6, ['A', 'B', 'C']],
    ['corpora/source-start-end.parquet', 3.3, ['A']],
    ['corpora/repeated-ids.parquet', 9.6, [undefined, undefined, undefined]],
    ['corpora/times-in-samples.csv', 0.5, ['ann']],
    ['corpora/keyed-by-id.json', 3.3, ['ann']],
  ])('read %s', async (name, seconds, speakers) => {
    const { corpus, records } = await readWithEvents(shared('cases', name));
    const audit = await auditCorpus(corpus);
    expect([records.map(({ speaker }) => speaker), audit.unreadable.count]).toEqual([speakers, 0]);
    if (seconds) expect(audit.seconds).toBeCloseTo(seconds, 6);
  });
});
