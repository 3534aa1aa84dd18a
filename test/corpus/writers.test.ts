import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { utteranceKeys } from '../../src/corpus/utterance-key.js';
import { writeKaldiDirectory } from '../../src/corpus/writers/write-kaldi.js';
import { writeManifest } from '../../src/corpus/writers/write-manifest.js';
import { describeWith, runPeer } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { folderWith, recordsOf, tone } from './files.js';

const MANIFEST =
  "id,path,speaker,text,start,end,mood\nu 1,../a b.wav,zed,=hi,0,0.5,calm\nv2,../it's $x.flac,ann,yo,0.25,,cross\n";
const setUp = () =>
  folderWith({ 'a b.wav': tone(1, 1), "it's $x.flac": tone(2, 1), 'lists/m.csv': MANIFEST });

it('writes a manifest whose paths resolve, even from behind a link', async () => {
  const corpus = await readCorpus(join(setUp(), 'lists/m.csv'));
  const link = join(scratchFolder(), 'link');
  symlinkSync(join(folderWith({ 'deep/er/x': '' }), 'deep/er'), link);
  writeManifest(join(link, 'new/m.csv'), corpus);
  const again = await readCorpus(join(link, 'new/m.csv'));
  expect(readFileSync(utteranceAt(again, 0).path)).toEqual(Buffer.from(tone(1, 1)));
  expect(recordsOf(again)).toEqual(
    recordsOf(corpus).map((record) => ({ ...record, path: expect.any(String) })),
  );
});

it('writes a Kaldi directory that reads back with no commands, and spares other files', async () => {
  const folder = setUp();
  const corpus = await readCorpus(join(folder, 'lists/m.csv'));
  writeKaldiDirectory(join(folder, 'data'), corpus);
  expect(readFileSync(join(folder, 'data/spk2utt'), 'utf8')).toBe('ann ann-v2\nzed zed-u_1\n');
  const again = await readCorpus(join(folder, 'data'));
  expect(recordsOf(again)[1]).toMatchObject({ speaker: 'zed', text: '=hi', mood: 'calm' });
  expect(await utteranceKeys(again)).toEqual((await utteranceKeys(corpus)).reverse());
  expect(() => writeKaldiDirectory(folderWith({ text: 'mine' }), corpus)).toThrow(/will not be replaced/);
  expect(() => writeKaldiDirectory(folderWith({ utt2dur: 'old' }), corpus)).toThrow(
    /"utt2dur" is already here/,
  );
});

describeWith(['peers', 'ffmpeg', 'flac'], 'Kaldi', () => {
  it('reads the directory that we write', async () => {
    const folder = setUp();
    execFileSync('flac', ['-sf', '-o', "it's $x.flac", 'a b.wav'], { cwd: folder });
    const cwd = join(folder, 'data');
    writeKaldiDirectory(cwd, await readCorpus(join(folder, 'lists/m.csv')));
    runPeer('extract-segments', ['scp,s:wav.scp', 'segments', 'ark:cut.ark'], { cwd });
    runPeer(
      'compute-mfcc-feats',
      ['--sample-frequency=8000', '--snip-edges=false', 'ark:cut.ark', 'ark:f.ark'],
      { cwd },
    );
    const frames = runPeer('feat-to-len', ['ark:f.ark', 'ark,t:-'], { cwd });
    expect(frames.trim().split(/\s+/)).toEqual(['ann-v2', '75', 'zed-u_1', '50']);
  });
});
