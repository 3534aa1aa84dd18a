import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { readUtterance } from '../../src/corpus/utterance-audio.js';
import { exportKaldiDirectory, writeKaldiDirectory } from '../../src/corpus/writers/kaldi/write-kaldi.js';
import { exportStore } from '../../src/store/exchange/export-store.js';
import { importStore } from '../../src/store/exchange/import-store.js';
import { writeStore } from '../../src/store/write-store.js';
import { describeWith, runPeer, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { folderWith, readWithEvents, recordsOf, tone, wavOf } from './files.js';

const CALL = wavOf(
  1,
  () => 0.25,
  () => -0.125,
);
const MANIFEST = `id,path,speaker,text,start,end,channel,dur
u 1,a b.wav,zed,=hi\u00a0there,0,0.5,0,long
v2,it's $x.wav,ann,yo,0.25,,1,short
w3,it's $x.wav,ann,,0.5,0.75,,
x4,it's $x.wav,bob,,0,0.5,0,`;
const setUp = (manifest = MANIFEST) =>
  folderWith({ 'a b.wav': tone(1, 1), "it's $x.wav": CALL, 'm.csv': manifest });
const fieldsIn = (...path) =>
  readFileSync(join(...path), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split(' '));
const keysIn = (...path) => fieldsIn(...path).map(([key]) => key);
const samplesOf = async (corpus, row) =>
  (await readUtterance(utteranceAt(corpus, row), { channel: 'mix' })).channels[0];

async function written(folder, options = {}, write = exportKaldiDirectory) {
  const said = [];
  const onEvent = ({ message }) => message && said.push(message);
  const corpus = await readCorpus(join(folder, 'm.csv'), options);
  await write(join(folder, 'data'), corpus, { ...options, onEvent });
  return { corpus, data: join(folder, 'data'), said: said.join('\n') };
}

/** The rules of Kaldi's validate_data_dir.sh, with `sort` itself as the judge of order. */
function expectValid(data) {
  const sorted = (args, name) =>
    execFileSync('sort', [...args, name], { cwd: data, env: { ...process.env, LC_ALL: 'C' } });
  const names = readdirSync(data).filter((name) => /^(\w+2\w+|\w+\.scp|segments|text)$/.test(name));
  for (const name of names) sorted(['-c', '-u', '-k1,1'], name);
  sorted(['-c', '-k2'], 'utt2spk');
  const segments = names.includes('segments') && fieldsIn(data, 'segments');
  for (const name of names.filter((name) => name !== 'spk2utt')) {
    const isOfRecordings = segments && ['wav.scp', 'reco2dur'].includes(name);
    const keys = isOfRecordings
      ? [...new Set(segments.map(([, recording]) => recording))].sort()
      : keysIn(data, 'utt2spk');
    expect(keysIn(data, name), name).toEqual(keys);
  }
  for (const [, , start, end, ...rest] of segments || []) expect([+end > +start, rest]).toEqual([true, []]);
  expect(fieldsIn(data, 'utt2dur').every(([, seconds]) => +seconds > 0)).toBe(true);
}

it.each([exportKaldiDirectory, writeKaldiDirectory])(
  'writes real ends and a recording for each channel',
  async (write) => {
    const { corpus, data, said } = await written(setUp(), {}, write);
    expectValid(data);
    expect(fieldsIn(data, 'segments').map((fields) => fields.slice(2).join())).toEqual([
      '0.25,1',
      '0.5,0.75',
      '0,0.5',
      '0,0.5',
    ]);
    expect(fieldsIn(data, 'utt2dur')).toEqual([
      ['ann-v2', '0.75'],
      ['ann-w3', '0.25'],
      ['bob-x4', '0.5'],
      ['zed-u_1', '0.5'],
    ]);
    expect(keysIn(data, 'wav.scp')).toHaveLength(4);
    expect(said).toMatch(/mixes the channels of 1 utterance.*`channel` to 0/);

    const again = await readCorpus(data);
    expect(recordsOf(again)[3]).toMatchObject({ speaker: 'zed', text: '=hi there', dur_: 'long' });
    for (const [row, original] of [1, 2, 3, 0].entries())
      expect(await samplesOf(again, row)).toEqual(await samplesOf(corpus, original));
  },
);

it("offers Kaldi's channel 0, in writing and in reading", async () => {
  const { data, said } = await written(setUp("id,path\na,it's $x.wav"), { channel: 0 });
  expect([said, existsSync(join(data, 'segments'))]).toEqual(['', false]);
  expect((await samplesOf(await readCorpus(data), 0))[0]).toBe(0.25);
  const theirs = folderWith({ 'r.wav': CALL, 'wav.scp': 'r r.wav' });
  expect((await readWithEvents(theirs)).notes).toEqual([expect.stringContaining('Kaldi reads channel 0')]);
  expect((await readWithEvents(theirs, { channel: 0 })).notes).toEqual([]);
});

it('warns of audio that it cannot measure, and refuses times and channels that the audio lacks', async () => {
  const { data, said } = await written(setUp('path,start\ngone.wav,1'));
  expect([said, existsSync(join(data, 'utt2dur'))]).toEqual([
    expect.stringMatching(/1 recording is unknown.*gone\.wav/),
    false,
  ]);
  await expect(written(setUp('path,start\na b.wav,2'))).rejects.toThrow(/row 2: .*audio ends at 1 s/);
  await expect(written(setUp('path,channel\na b.wav,1'))).rejects.toThrow(/row 2: .*has 1 channel/);
});

it('spares other files', async () => {
  const corpus = await readCorpus(join(setUp(), 'm.csv'));
  expect(() => writeKaldiDirectory(folderWith({ text: 'mine' }), corpus)).toThrow(/will not be replaced/);
  expect(() => writeKaldiDirectory(folderWith({ utt2age: 'old' }), corpus)).toThrow(
    /"utt2age" is already here/,
  );
});

it("exports a sorted script, with a data directory's keys where it goes into one", async () => {
  const folder = setUp();
  const items = recordsOf(await readCorpus(join(folder, 'm.csv')))
    .reverse()
    .map(({ id, speaker }, i) => ({
      id,
      columns: { speaker },
      arrays: { features: { rows: 1, cols: 1, data: Float32Array.of(i) } },
    }));
  const store = await writeStore(join(folder, 'store'), items);
  await exportStore(store, join(folder, 'data/feats.ark'));
  expect(keysIn(folder, 'data/feats.scp')).toEqual(['u%201', 'v2', 'w3', 'x4']);
  const { data, said } = await written(folder);
  expect(said).toContain('Export the features there again');
  await exportStore(store, join(data, 'feats.ark'));
  expectValid(data);
  const { store: back } = await importStore(join(data, 'feats.scp'), join(folder, 'back'));
  expect([back.idAt(0), back.read(0).data[0]]).toEqual(['ann-v2', 2]);
  await exportStore(store, join(folder, 'elsewhere.ark'), { speakerPrefix: true });
  expect(keysIn(folder, 'elsewhere.scp')).toEqual(keysIn(data, 'utt2spk'));
});

it('names the option that imports speech masks', async () => {
  const ark = join(folderWith({ 'vad.ark': 'a [ 0 1 1 ]\nb [ 1 0 ]\n' }), 'vad.ark');
  await expect(importStore(ark, join(scratchFolder(), 'masks'))).rejects.toThrow('`vectorsAs: "column"`');
  const { store } = await importStore(ark, join(scratchFolder(), 'masks'), { vectorsAs: 'column' });
  expect([...store.rowCounts()]).toEqual([3, 2]);
});

/** The samples that Kaldi cuts for each utterance, in steps of 16 bits. */
function cutByKaldi(cwd) {
  runPeer('extract-segments', ['scp,s:wav.scp', 'segments', 'ark,scp:cut.ark,cut.list'], { cwd });
  const archive = readFileSync(join(cwd, 'cut.ark'));
  return fieldsIn(cwd, 'cut.list').map(([, place]) => {
    const at = Number(place.split(':')[1]) + 44;
    return Array.from({ length: archive.readUInt32LE(at - 4) / 2 }, (_, i) =>
      archive.readInt16LE(at + 2 * i),
    );
  });
}
const inSteps = async (corpus, row) =>
  Array.from(await samplesOf(corpus, row), (sample) => 32768 * sample + 0);

describeWith(['peers', 'ffmpeg'], 'Kaldi', () => {
  it('cuts the samples that we read, from WAV, FLAC, AIFF and commands', async () => {
    const folder = setUp(
      `${MANIFEST}\ny5,c.flac,cy,,0.5,,1,\ny6,c.aiff,cy,,0.5,,,\ny7,cat it*.wav |,cy,,0.5,,1,`,
    );
    for (const name of ['c.flac', 'c.aiff'])
      execFileSync('ffmpeg', ['-v', 'error', '-i', "it's $x.wav", name], { cwd: folder });
    const data = folder;
    const corpus = await readCorpus(join(folder, 'm.csv'), { allowCommands: true, root: folder });
    await exportKaldiDirectory(data, corpus);
    expectValid(data);
    expect(cutByKaldi(data)).toEqual(
      await Promise.all([1, 2, 3, 4, 5, 6, 0].map((row) => inSteps(corpus, row))),
    );
  });
});

describeWith(['shared', 'peers', 'ffmpeg'], 'the shared Kaldi cases', () => {
  it.each([
    ['cuts.jsonl', ['3.3']],
    ['open-end.csv', ['0.5', '3.3']],
    ['channels.csv', ['0.8', '0.9']],
  ])('%s becomes a directory that Kaldi cuts rightly', async (name, ends) => {
    const [corpus, data] = [await readCorpus(shared('cases/kaldi', name)), scratchFolder()];
    await exportKaldiDirectory(data, corpus);
    expectValid(data);
    expect(fieldsIn(data, 'segments').map(([, , , end]) => end)).toEqual(ends);
    expect(cutByKaldi(data)).toEqual(await Promise.all(ends.map((_, row) => inSteps(corpus, row))));
    if (name === 'cuts.jsonl') expect(fieldsIn(data, 'utt2label')).toEqual([['a-u', 'dog']]);
  });
});
