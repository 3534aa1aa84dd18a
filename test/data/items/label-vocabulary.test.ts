import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  decodeLabels,
  encodeLabels,
  fitLabelVocabulary,
  loadLabelVocabulary,
  saveLabelVocabulary,
} from '../../../src/data/items/label-vocabulary.js';
import { scratchFolder } from '../../support/scratch.js';

it('numbers labels in sorted order, by value if all are whole numbers', () => {
  expect(fitLabelVocabulary(['10', '9', '007', '9']).labels).toEqual(['007', '9', '10']);
  const vocabulary = fitLabelVocabulary(['b', '__proto__', 'a']);
  expect(encodeLabels(vocabulary, ['b', 'a']).data).toEqual(Int32Array.of(2, 1));
  expect(encodeLabels(vocabulary, ['b', 'a'], 'int64').data).toEqual(BigInt64Array.of(2n, 1n));
  expect(encodeLabels(vocabulary, ['b', 'a'], 'one-hot')).toEqual({
    shape: [2, 3],
    data: Float32Array.of(0, 0, 1, 0, 1, 0),
  });
});

it('gets any labels back, in every encoding, through a saved vocabulary', () => {
  const path = join(scratchFolder(), 'labels.json');
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: 'grapheme' })),
      fc.constantFrom('int32', 'int64', 'one-hot'),
      (labels, encoding) => {
        const vocabulary = fitLabelVocabulary(labels);
        saveLabelVocabulary(path, vocabulary);
        expect(decodeLabels(loadLabelVocabulary(path), encodeLabels(vocabulary, labels, encoding))).toEqual(
          labels,
        );
      },
    ),
    { numRuns: 20 },
  );
});

it('refuses what belongs to another vocabulary, and files that are none', () => {
  const vocabulary = fitLabelVocabulary(['a', 'b']);
  expect(() => encodeLabels(vocabulary, ['c'])).toThrow(/"c" is not in the vocabulary/);
  expect(() => decodeLabels(vocabulary, { shape: [1], data: Int32Array.of(2) })).toThrow(/code 2/);
  expect(() => decodeLabels(vocabulary, { shape: [1, 3], data: new Float32Array(3) })).toThrow(/shape/);
  const path = join(scratchFolder(), 'labels.json');
  for (const text of ['', 'null', '["a", "a"]', '[1]']) {
    writeFileSync(path, text);
    expect(() => loadLabelVocabulary(path)).toThrow(text ? /not a label vocabulary/ : /not JSON/);
  }
  writeFileSync(path, '{"format": "sonorant-labels", "version": 2}');
  expect(() => loadLabelVocabulary(path)).toThrow(/version 2/);
});

it('takes no label from scores that hold NaN', () => {
  const scores = { shape: [1, 2], data: Float32Array.of(NaN, 1) };
  expect(() => decodeLabels({ labels: ['a', 'b'] }, scores)).toThrow(/score of NaN/);
});
