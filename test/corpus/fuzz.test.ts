import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { memorySource } from '../../src/core/io/files.js';
import { parseAlignments } from '../../src/corpus/alignments/read-alignments.js';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { fuzz } from '../support/fuzz.js';
import { folderWith } from './files.js';
import { CTM, LONG_TEXTGRID, MLF, SHORT_TEXTGRID } from './samples.js';
import { asText } from '../../src/core/io/text-file.js';

const CSV = 'Title\nid;path;text;start;end;channel\n1;x/a.wav;"a; ""b""\nc";0,5;1:02,5;0\n2;b.wav;é;1;2;1\n';
const CUT =
  '[{"id": "c", "start": 0, "duration": 1, "channel": 0, "supervisions": [{"text": "a", "custom": {"x": 1}}], ' +
  '"recording": {"id": "r", "duration": 2, "sources": [{"type": "file", "channels": [0, 1], "source": "a.wav"}]}}]';

function expectExercised({ accepted, refused }) {
  expect(Math.min(accepted, refused)).toBeGreaterThan(0);
}

it.each([
  ['m.csv', CSV],
  ['m.csv.gz', gzipSync(CSV)],
  ['m.tsv', Buffer.from(CSV, 'utf16le')],
  [
    'm.jsonl',
    '{"path": "a.wav", "offset": 1, "duration": 2}\n{"audio": {"path": "b.wav"}, "path": "b.wav"}\n',
  ],
  ['cuts.json', CUT],
  ['metadata.csv', 'a|one|1\nb|two|2\n'],
  ['segments', 'u r 0 1\nv r 1 -1 0\n'],
])('survives a damaged %s', async (name, sample) => {
  const folder = folderWith({ 'wav.scp': 'r a.wav\n', utt2spk: 'u ann\nv bob\n' });
  const read = async (bytes) => {
    writeFileSync(join(folder, name), bytes);
    utteranceAt(await readCorpus(name === 'segments' ? folder : join(folder, name)), 0);
  };
  expectExercised(await fuzz(Buffer.from(sample), read));
});

it.each([LONG_TEXTGRID, SHORT_TEXTGRID, CTM, MLF, '0 10 a^b-c+d=e[2]\n10 20 a^b-c+d=e[3]\n'])(
  'survives damaged alignment %#',
  async (sample) => {
    expectExercised(
      await fuzz(Buffer.from(sample), (bytes) => parseAlignments(asText(memorySource(bytes, 'a')), 'a')),
    );
  },
);
