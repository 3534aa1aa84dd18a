import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { SonorantError } from '../../src/core/errors.js';
import { files, installPlatform } from '../../src/core/platform.js';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { emptyFiles, folderWith, readWithEvents } from './files.js';

/** For each layout: its files, and the columns of the first of them. */
const LAYOUTS = {
  LibriSpeech: [
    {
      'LibriSpeech/dev-clean/84/121123/84-121123-0000.flac': '',
      'LibriSpeech/dev-clean/84/121123/84-121123.trans.txt': '84-121123-0001 NO\n84-121123-0000 GO ON\n',
      'LibriSpeech/train-clean-100/19/198/19-198-0000.flac': '',
      'LibriSpeech/train-clean-100/19/198/19-198.trans.txt': '19-198-0000 YES\n',
    },
    { split: 'dev-clean', speaker: '84', chapter: '121123', text: 'GO ON' },
  ],
  LibriTTS: [
    {
      'LibriTTS/dev-other/84/12/84_12_000007_000001.wav': '',
      'LibriTTS/dev-other/84/12/84_12.trans.tsv': '84_12_000007_000001\t"No. 1\t"Number one\n',
      'LibriTTS/test-clean/19/198/19_198_000000_000000.wav': '',
      'LibriTTS/test-clean/19/198/19_198_000000_000000.normalized.txt': 'Yes.',
    },
    { split: 'dev-other', speaker: '84', chapter: '12', text: '"Number one', raw_text: '"No. 1' },
  ],
  TIMIT: [
    {
      'TIMIT/TEST/DR1/FAKS0/SA1.WAV': '',
      'TIMIT/TEST/DR1/FAKS0/SA1.WAV.wav': '',
      'TIMIT/TEST/DR1/FAKS0/SA1.TXT': '0 63488 2 dark suits.\n',
      'TIMIT/TRAIN/DR2/MARC0/SX108.WAV': '',
      'TIMIT/TRAIN/DR2/MARC0/SX108.TXT': '0 100 Yes.\n',
    },
    { split: 'test', dialect: 'DR1', speaker: 'FAKS0', text: '2 dark suits.' },
  ],
  VCTK: [
    {
      'VCTK/wav48_silence_trimmed/p225/p225_001_mic1.flac': '',
      'VCTK/txt/p225/p225_001.txt': 'Please call.\n',
      'VCTK/wav48_silence_trimmed/s5/s5_002_mic2.flac': '',
      'VCTK/txt/s5/s5_002.txt': 'Ask her.\n',
    },
    { speaker: 'p225', recording: 'p225_001', microphone: 'mic1', text: 'Please call.' },
  ],
  VoxCeleb: [
    {
      'vox/wav/id10001/1zcIwhmdeo4/00001.wav': '',
      'vox/vox1_meta.csv':
        'VoxCeleb1 ID\tVGGFace1 ID\tGender\tNationality\tSet\r\nid10001\tA\tm\tIreland\tdev\r\n',
      'vox/test/aac/id00017/-1dfn2spqyE/00002.m4a': '',
    },
    { split: 'dev', speaker: 'id10001', video: '1zcIwhmdeo4' },
  ],
  'Speech Commands': [
    {
      'v2/go/0a7c2a8d_nohash_0.wav': '',
      'v2/yes/ffd2ba2f_nohash_1.wav': '',
      'v2/_background_noise_/pink_noise.wav': '',
      'v2/validation_list.txt': 'go/0a7c2a8d_nohash_0.wav\n',
      'v2/testing_list.txt': 'yes/0a7c2a8d_nohash_0.wav\n',
    },
    { label: 'go', speaker: '0a7c2a8d', split: 'validation' },
  ],
};

describe.each(Object.entries(LAYOUTS))('%s', (name, [contents, columns]) => {
  it('gives the same columns from every level of its tree', async () => {
    const top = folderWith(contents);
    const parts = Object.keys(contents)[0].split('/');
    for (let depth = 0; depth < parts.length; depth++) {
      const { records, notes, warnings } = await readWithEvents(join(top, ...parts.slice(0, depth)));
      const path = parts.slice(depth).join('/');
      expect(records).toContainEqual({ id: path.replace(/\.\w+$/, ''), path, ...columns });
      expect(notes.join()).toContain(`read as ${name}`);
      expect(warnings).toEqual([]);
      if (depth === 0) expect(new Set(records.map(({ speaker }) => speaker)).size).toBe(records.length);
      if (depth === 0) expect(records).toHaveLength(2);
    }
  });
});

describe('a known layout', () => {
  it('counts stray files and missing transcripts', async () => {
    const contents = { ...LAYOUTS.VCTK[0], 'VCTK/wav48/p315/p315_001.wav': '', 'VCTK/my/own.wav': '' };
    const { records, warnings } = await readWithEvents(folderWith(contents));
    expect(records.map(({ speaker }) => speaker)).toEqual(['', 'p315', 'p225', 's5']);
    expect(warnings).toEqual([
      expect.stringMatching(/no speaker for 1 file, such as "VCTK\/my\/own.wav"/),
      expect.stringMatching(/no transcript of 1 recording, such as ".*p315_001.wav"/),
    ]);
  });

  it('yields to a pattern of folders, and to folders that do not fit the names', async () => {
    const { records } = await readWithEvents(emptyFiles('84/12/84-12-0.flac'), { pattern: '{speaker}/*' });
    expect(records).toEqual([{ id: '84/12/84-12-0', path: '84/12/84-12-0.flac', speaker: '12' }]);
    expect((await readWithEvents(emptyFiles('ann/84-12-0.flac'))).records[0].speaker).toBe('ann');
  });
});

describe('any other nested layout', () => {
  it.each([
    ['test/bob/1.wav train/ann/1.wav', 'bob ann', 'test train'],
    ['set/dev_set/wav/bob/1.wav set/train_set/wav/ann/1.wav', 'bob ann', 'dev_set train_set'],
    ['dev-clean/ann/1.wav dev-other/bob/1.wav', 'ann bob', 'dev-clean dev-other'],
    ['unzipped/ann/1.wav unzipped/bob/1.wav', 'ann bob'],
    ['ann/day1/1.wav ann/day2/1.wav', 'ann ann'],
    ['north/ann/1.wav south/bob/1.wav', 'north south'],
  ])('says which level it took in %s, with a pattern that confirms it', async (names, speakers, splits) => {
    const folder = emptyFiles(...names.split(' '));
    const { records, warnings } = await readWithEvents(folder);
    expect(records.map(({ speaker }) => speaker).join(' ')).toBe(speakers);
    expect(
      records
        .map(({ split }) => split)
        .join(' ')
        .trim(),
    ).toBe(splits ?? '');
    const [, example, speaker, pattern, other, otherSpeaker] =
      /level \d .* "(.*)" is spoken by "(.*)"\. .*`pattern` "(.*)",.*"(.*)" gives "(.*)"/.exec(warnings[0]);
    expect(records).toContainEqual(expect.objectContaining({ path: example, speaker }));
    expect(await readWithEvents(folder, { pattern })).toMatchObject({ records, warnings: [] });
    expect((await readWithEvents(folder, { pattern: other })).records[0].speaker).toBe(otherSpeaker);
  });

  it.each(['test', 'train unseen', 'other test', 'train_a train_b'])(
    'warns of speakers called %s',
    async (names) => {
      const folder = emptyFiles(...names.split(' ').map((name) => `${name}/1.wav`));
      expect((await readWithEvents(folder)).warnings).toEqual([expect.stringContaining('names of splits')]);
      const { records, warnings } = await readWithEvents(folder, { pattern: '{split}/*' });
      expect([records.map(({ split }) => split).join(' '), records[0].speaker, warnings]).toEqual([
        names,
        undefined,
        [],
      ]);
    },
  );

  it('warns of metadata that it does not read', async () => {
    const folder = folderWith({
      'de/1.wav': '',
      'de/metadata.csv': 'file_name,speaker\n1.wav,ann',
      'en/1.wav': '',
    });
    expect((await readWithEvents(folder)).warnings).toEqual([
      expect.stringMatching(/did not read.*de\/metadata.csv/),
    ]);
  });

  it('takes no speakers from bare splits, and no splits from people', async () => {
    expect((await readWithEvents(emptyFiles('test/1.wav', 'train/1.wav'))).records).toEqual([
      { id: 'test/1', path: 'test/1.wav', split: 'test' },
      { id: 'train/1', path: 'train/1.wav', split: 'train' },
    ]);
    for (const names of [
      ['dev', 'val'],
      ['test_1', 'test_2'],
      ['ann', 'bob', 'dev', 'test'],
    ]) {
      const { records, warnings } = await readWithEvents(emptyFiles(...names.map((name) => `${name}/1.wav`)));
      expect([records.map(({ speaker }) => speaker), warnings]).toEqual([names, []]);
    }
  });
});

describe('an audio folder with metadata in each split', () => {
  const contents = {
    'data/test/metadata.jsonl': '{"file_name": "0.wav", "speaker_id": "cy", "id": 1}',
    'data/test/0.wav': '',
    'data/test/unlisted.wav': '',
    'data/train/metadata.csv': 'file_name,speaker_id,transcription,id\n\n0.wav,ann,hi,1\nb/1.wav,bob,yo,2\n',
    'data/train/0.wav': '',
    'data/train/b/1.wav': '',
  };

  it('joins them, and says where each row came from', async () => {
    const folder = folderWith(contents);
    const { corpus, records, warnings } = await readWithEvents(folder);
    expect(records.map(({ id, speaker, split, text }) => [id, speaker, split, text])).toEqual([
      ['data/test/0', 'cy', 'test', ''],
      ['data/train/0', 'ann', 'train', 'hi'],
      ['data/train/b/1', 'bob', 'train', 'yo'],
    ]);
    expect([0, 2].map((row) => utteranceAt(corpus, row))).toMatchObject([
      { where: `${folder}/data/test/metadata.jsonl, line 1`, path: `${folder}/data/test/0.wav` },
      { where: `${folder}/data/train/metadata.csv, row 4`, path: `${folder}/data/train/b/1.wav` },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/1 recording that no metadata lists.*unlisted/)]);
    expect((await readWithEvents(join(folder, 'data/train'))).records[0]).toMatchObject({ split: 'train' });
  });
});

describe('what cannot be read in a folder', () => {
  it('is left out and counted: pipes, looping links and closed folders', async () => {
    const folder = join(emptyFiles('outside.wav', 'in/ann/1.wav', 'in/lost+found/2.wav'), 'in');
    execFileSync('mkfifo', ['ann/pipe.wav', 'metadata.csv'], { cwd: folder });
    symlinkSync('self.wav', join(folder, 'ann/self.wav'));
    symlinkSync('../..', join(folder, 'ann/up'));
    // No mode closes a folder to root, who may be running this.
    const real = files();
    const closed = new SonorantError('io', { problem: 'Permission was denied.', remedy: '' });
    const list = (path) => {
      if (path.includes('lost+found')) throw closed;
      return real.list(path);
    };
    installPlatform({ files: { ...real, list } });
    onTestFinished(() => installPlatform({ files: real }));
    const { records, warnings } = await readWithEvents(folder);
    expect(records.map(({ id }) => id)).toEqual(['ann/1']);
    expect(warnings).toEqual([
      expect.stringMatching(/left out 5 entries.*pipe\.wav \(a pipe.*self\.wav.*loop/),
    ]);
    await expect(readCorpus(join(folder, 'lost+found'))).rejects.toThrow('Permission');
  });
});
