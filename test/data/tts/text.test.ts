import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadCharacterVocabulary, saveCharacterVocabulary } from '../../../src/data/tts/character-file.js';
import {
  decodeCharacters,
  encodeCharacters,
  fitCharacterVocabulary,
} from '../../../src/data/tts/characters.js';
import { promptBatches, readPrompts } from '../../../src/data/tts/prompts.js';
import { fuzz } from '../../support/fuzz.js';
import { scratchFolder } from '../../support/scratch.js';

const path = join(scratchFolder(), 'file');
const saved = (contents: string | Uint8Array) => (writeFileSync(path, contents), path);

test('codes are by code point after normalisation, from 1', () => {
  const vocabulary = fitCharacterVocabulary([' E\u0301\t\n😀 ', 'é\uFFFD'], { lowercase: true });
  expect(vocabulary.labels).toEqual(['', ' ', 'é', '\uFFFD', '😀']);
  expect(encodeCharacters(vocabulary, 'Éx😀')).toEqual({ codes: Int32Array.of(2, 4), unknown: ['x'] });
  const file = join(scratchFolder(), 'characters.json');
  saveCharacterVocabulary(file, vocabulary);
  expect(loadCharacterVocabulary(file)).toEqual(vocabulary);
});

test('any text comes back, and never uses the padding id', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const vocabulary = fitCharacterVocabulary([text]);
      const { codes } = encodeCharacters(vocabulary, text);
      expect(codes).not.toContain(0);
      expect(decodeCharacters(vocabulary, [...codes, 0])).toBe(
        text.normalize().split(/\s+/).join(' ').trim(),
      );
    }),
  );
});

test.each([
  ['{"0": "<pad>", "1": "7", "2": "a"}', [1, 2], 0],
  ['{"vocab": {"7": 1, "a": 3}, "r": 2}', [1, 3], 0],
  ['["_", "a", "7"]', [2, 1], 0],
  ['\uFEFF["7", "a"]', [0, 1], 2],
])("another tool's vocabulary %s keeps its codes", (json, codes, paddingId) => {
  const vocabulary = loadCharacterVocabulary(saved(json));
  expect([[...encodeCharacters(vocabulary, '7a').codes], vocabulary.paddingId]).toEqual([codes, paddingId]);
});

test('a bad vocabulary is refused', async () => {
  expect(() => loadCharacterVocabulary(saved('["a", "a"]'))).toThrow('"a" has two codes');
  expect(() => loadCharacterVocabulary(saved('{"a": 1, "b": 1}'))).toThrow('given twice');
  expect(() => loadCharacterVocabulary(saved('{"a": 1e12}'))).toThrow('no usable code');
  const { refused } = await fuzz(Buffer.from('{"0": "<pad>", "1": "a", "b": 2}'), (bytes) =>
    loadCharacterVocabulary(saved(bytes)),
  );
  expect(refused).toBeGreaterThan(50);
});

test('prompts are trimmed, padded and batched in order, and their losses reported', () => {
  const vocabulary = fitCharacterVocabulary(['ab']);
  const warnings: string[] = [];
  const prompts = readPrompts(saved(' ab \r\n\r\nb?a\r\nababa\r\n'));
  const batches = promptBatches(prompts, vocabulary, {
    size: 2,
    length: 4,
    onEvent: (event) => warnings.push(event.message),
  });
  expect(batches).toMatchObject({
    length: 2,
    unknown: [{ prompt: 1, characters: ['?'] }],
    overlong: [{ prompt: 2, length: 5 }],
  });
  expect(batches.get(0)).toEqual({
    prompts: ['ab', 'b?a'],
    text: { shape: [2, 4], data: Int32Array.of(1, 2, 0, 0, 2, 1, 0, 0) },
    textLengths: { shape: [2], data: Int32Array.of(2, 2) },
  });
  expect([...batches.get(1).textLengths.data]).toEqual([4]);
  expect(warnings).toEqual([expect.stringContaining('U+003F'), expect.stringContaining('Cut 1 prompt')]);
  expect(promptBatches(['a'], vocabulary).get(0).text.shape).toEqual([1, 140]);
  expect(() => promptBatches(['a', '?'], vocabulary)).toThrow('prompt 1: The vocabulary has none');
});

test('a file with no prompt is refused', () => {
  expect(() => readPrompts(saved(' \n\n'))).toThrow(/no prompt/);
});
