import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { folderWith } from './files.js';

const IVAN = '\xc8\xe2\xe0\xed';
const legacyFolder = (contents: Record<string, string>) =>
  folderWith(
    Object.fromEntries(Object.entries(contents).map(([name, text]) => [name, Buffer.from(text, 'latin1')])),
  );
const speakerIn = async (path, options) =>
  sonorant.recordAt((await sonorant.readCorpus(path, options)).table, 0).speaker;

it.each([
  ['m.csv', { 'm.csv': `path,speaker\na.wav,${IVAN}` }, speakerIn],
  ['m.jsonl', { 'm.jsonl': `{"path":"a.wav","speaker":"${IVAN}"}` }, speakerIn],
  ['wav.scp', { 'wav.scp': 'a a.wav', utt2spk: `a ${IVAN}` }, speakerIn],
  [
    'trials',
    { trials: `${IVAN} a target` },
    (path, options) => sonorant.readTrialList(path, options).speakers[0],
  ],
  ['scores', { scores: `${IVAN} a 1.5` }, (path, options) => sonorant.readScores(path, options).speakers[0]],
  [
    'a.ctm',
    { 'a.ctm': `a 1 0 1 ${IVAN}` },
    async (path, options) => (await sonorant.readAlignments(path, options))[0].tiers[0].intervals[0].label,
  ],
  [
    'labels.json',
    { 'labels.json': `["${IVAN}"]` },
    (path, options) => sonorant.loadLabelVocabulary(path, options).labels[0],
  ],
  ['prompts', { prompts: IVAN }, (path, options) => sonorant.readPrompts(path, options)[0]],
  [
    'p.csv',
    { 'p.csv': `first,second\n${IVAN},b` },
    (path, options) => sonorant.readSuppliedPairs(path, options)[0].first,
  ],
])('reads %s in a named encoding, and warns once without one', async (name, contents, read) => {
  const path = join(legacyFolder(contents), name);
  const messages = [];
  const onEvent = ({ message }) => messages.push(message);
  expect(await read(path, { encoding: 'windows-1251', onEvent })).toBe('Иван');
  expect(await read(path, { onEvent })).toBe('Èâàí');
  expect(messages).toEqual([expect.stringContaining('`encoding`')]);
});

it('counts the alignments of a folder that were taken as Windows-1252', async () => {
  const folder = legacyFolder(Object.fromEntries([...'abc'].map((name) => [`${name}.lab`, `0 9 ${IVAN}`])));
  const messages = [];
  await sonorant.readAlignments(folder, { onEvent: ({ message }) => messages.push(message) });
  expect(messages).toEqual([
    expect.stringContaining('a.lab is not UTF-8'),
    expect.stringContaining('3 files'),
  ]);
});
