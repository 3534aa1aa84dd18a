import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { readUtterance } from '../../src/corpus/utterance-audio.js';
import { utteranceKey } from '../../src/corpus/utterance-key.js';
import { folderWith, wavOf } from './files.js';

describe('the channel of a corpus', () => {
  const manifest = () => {
    const call = wavOf(
      0.1,
      () => 0.25,
      () => 0.5,
    );
    return join(
      folderWith({ 'call.wav': call, 'm.csv': 'id,path,channel\na,call.wav,0\nb,call.wav,' }),
      'm.csv',
    );
  };

  it.each([
    [undefined, [0.25, 0.5]],
    [1, [0.5]],
    ['mix', [0.375]],
  ] as const)('is %s for the rows that name none', async (channel, levels) => {
    const corpus = await readCorpus(manifest(), { channel });
    const levelsAt = async (row) => (await readUtterance(utteranceAt(corpus, row))).channels.map(([x]) => x);
    expect([await levelsAt(0), await levelsAt(1)]).toEqual([[0.25], levels]);
  });

  it('changes the key, as salvaging does', async () => {
    const keyWith = async (options) => utteranceKey(utteranceAt(await readCorpus(manifest(), options), 1));
    const keys = await Promise.all([{}, { channel: 0 }, { channel: 'mix' }, { salvage: true }].map(keyWith));
    expect(new Set(keys).size).toBe(4);
    expect(await keyWith({ salvage: false })).toBe(keys[0]);
  });

  it('is refused if it is no channel', async () => {
    await expect(readCorpus(manifest(), { channel: -1 })).rejects.toThrow('Give a number from 0, or "mix".');
  });
});
