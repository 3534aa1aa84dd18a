import { expect, it } from 'vitest';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { auditCorpus } from '../../src/corpus/audit/audit-corpus.js';
import { folderWith, tone, wavOf } from './files.js';

const clip = (level) => (i) => level * Math.max(-1, Math.min(1, 2 * Math.sin(i / 10)));

it('finds each planted fault, and no other', async () => {
  const retitled = Buffer.concat([tone(1), Buffer.from('JUNK\0\0\0\0')]);
  retitled.writeUInt32LE(retitled.length - 8, 4);
  const folder = folderWith({
    'ann/good.wav': tone(1),
    'ann/loud.wav': wavOf(0.5, (i) => 0.999 * Math.sin(i / 3)),
    'ann/one-sided.wav': wavOf(
      0.5,
      () => 0,
      (i) => 0.01 * Math.sin(i),
    ),
    'bob/clipped.wav': wavOf(0.5, clip(1)),
    'bob/clipped-softer.wav': wavOf(0.5, clip(0.5)),
    'bob/copy.wav': retitled,
    'bob/cut.wav': tone(3).subarray(0, 900),
    'bob/offset.wav': wavOf(0.5, () => 0.1),
    'bob/text.wav': '',
  });
  const audit = await auditCorpus(await readCorpus(folder));
  const faults = ['unreadable', 'silent', 'clipped', 'duplicates'].map((kind) =>
    audit[kind].items.map(({ id }) => id),
  );
  expect(faults).toEqual([
    ['bob/cut', 'bob/text'],
    ['bob/offset'],
    ['bob/clipped-softer', 'bob/clipped'],
    ['bob/copy'],
  ]);
  // Two thirds of a sine lie beyond half its peak.
  expect(audit.clipped.items[1].problem).toMatch(/^6[67]\.\d%/);
  expect(audit).toMatchObject({
    utterances: 9,
    speakers: 2,
    seconds: 3,
    bySampleRate: [{ name: '8000', utterances: 7 }],
    bySpeaker: [
      { name: 'ann', utterances: 3, seconds: 1.25 },
      { name: 'bob', utterances: 6, seconds: 1.75 },
    ],
  });
});
