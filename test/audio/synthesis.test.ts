import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readAudio } from '../../src/audio/read-audio.js';
import { SYNTHETIC_WORDS } from '../../src/audio/synthesis/lexicon.js';
import { synthesiseSpeech } from '../../src/audio/synthesis/synthesise-speech.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { decibels, energy } from './signals.js';

describe('synthesiseSpeech', () => {
  it('depends on its arguments alone, and on each of them', () => {
    const say = (changes = {}) =>
      synthesiseSpeech({ speaker: 1, words: ['go'], ...changes }).audio.channels[0];
    expectClose(say(), say(), 0);
    for (const changes of [{ speaker: 2 }, { take: 1 }, { seed: 1 }, { words: ['no'] }])
      expect(energy(say(changes))).not.toBe(energy(say()));
  });

  it('stays finite and below full scale for any speaker', () => {
    for (let speaker = 0; speaker < 160; speaker++) {
      const { audio } = synthesiseSpeech({
        speaker,
        words: [SYNTHETIC_WORDS[speaker % SYNTHETIC_WORDS.length]],
      });
      expect(audio.channels[0].every((value) => Math.abs(value) < 0.7)).toBe(true);
    }
  });

  it('is loud where its times say that the words are', () => {
    const { audio, words, phones } = synthesiseSpeech({
      speaker: 4,
      words: ['nine', 'two'],
      sampleRate: 8000,
    });
    expect(phones.map(({ label }) => label)).toEqual(['N', 'AY', 'N', 'T', 'UW']);
    expect([phones[0].start, phones[2].end, phones[3].start]).toEqual([
      words[0].start,
      words[0].end,
      words[1].start,
    ]);
    const level = (start, end) =>
      decibels(energy(audio.channels[0].subarray(start * 8000, end * 8000)) / (end - start));
    for (const { start, end } of [phones[0], phones[1], phones[4]])
      expect(level(start, end) - level(0, words[0].start)).toBeGreaterThan(15);
  });

  it('lists its words when given another', () => {
    expect(() => synthesiseSpeech({ speaker: 0, words: ['hello'] })).toThrow(/"hello".*zero, one/);
  });
});

describe('writeSyntheticCorpus', () => {
  it('writes a manifest whose ids say nothing of the speaker, and can write it again', async () => {
    const folder = scratchFolder();
    const write = () =>
      readFileSync(
        writeSyntheticCorpus(folder, { speakers: 3, utterances: 4, wordsPerUtterance: 2, sampleRate: 8000 }),
        'utf8',
      );
    const text = write();
    const [header, ...rows] = text
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(','));
    expect(header).toEqual(['id', 'path', 'speaker', 'label', 'text']);
    const ids = rows.map(([id]) => id);
    expect(new Set(ids).size).toBe(12);
    expect(ids).not.toEqual(ids.toSorted());
    expect(rows.slice(4, 8).map((row) => row.slice(2, 4).join())).toEqual(
      ['zero', 'one', 'two', 'three'].map((word) => `speaker02,${word}`),
    );
    expect((await readAudio(join(folder, rows[0][1]))).sampleRate).toBe(8000);
    expect(write()).toBe(text);
  });
});
