import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { writeManifest } from '../../src/corpus/writers/write-manifest.js';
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
