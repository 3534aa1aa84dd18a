import { expect, test } from 'vitest';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { CHECKOUT, succeed } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';

test('the siamese network trains, re-aligns and is measured', { timeout: 300_000 }, async () => {
  const corpus = writeSyntheticCorpus(scratchFolder(), { speakers: 6, utterances: 20, wordsPerUtterance: 1 });
  const args = ['examples/siamese-words.js', corpus, 'speaker01,speaker02'];
  const output = await succeed(process.execPath, args, { cwd: CHECKOUT });
  const errors = [...output.matchAll(/ABX error ([\d.]+)%/g)].map(([, percent]) => Number(percent));
  expect(errors).toHaveLength(3);
  expect(Math.max(...errors)).toBeLessThan(25); // Chance is 50.
  // 8 takes of each of 10 words.
  expect(output).toContain('Re-aligned 280 pairs');
});
