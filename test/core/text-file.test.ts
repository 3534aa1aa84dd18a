import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { memorySource } from '../../src/core/io/files.js';
import { textColumn } from '../../src/core/text/table.js';
import { decodeTextFile, textLines } from '../../src/core/io/text-file.js';
import { indexTexts } from '../../src/core/text/text-index.js';

const TEXT = 'Zoë paid €5 – “fine”';
const WINDOWS_1252 = Buffer.from('Zo\xeb paid \x805 \x96 \x93fine\x94', 'latin1');
const CHUNK = 1 << 20;
const linesOf = (bytes) => [...textLines(memorySource(Buffer.from(bytes), 'a.txt'))];

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16 with no mark', Buffer.from(TEXT, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['Windows-1252', WINDOWS_1252],
  ['gzip in two members', Buffer.concat([gzipSync(TEXT.slice(0, 5)), gzipSync(TEXT.slice(5))])],
])('decodes %s', (_, bytes) => expect(decodeTextFile(bytes)).toBe(TEXT));

it('ends lines in every way', () => {
  expect(linesOf('a\nb\r\nc\rd\r\r\n\ne')).toEqual(['a', 'b', 'c', 'd', '', 'e']);
});

it('gives the same text wherever a chunk ends', () => {
  for (const short of [0, 1, 2, 3, 4]) {
    const start = 'x'.repeat(CHUNK - short);
    for (const bytes of [Buffer.from(`${start}é\r\nz`), Buffer.from(`${start}é\r\nz`, 'latin1')]) {
      expect(linesOf(bytes).map((line) => line.slice(-2))).toEqual(['xé', 'z']);
    }
  }
  expect(decodeTextFile(Buffer.from('café', 'latin1'))).toBe('café');
});

it.each([
  [
    Buffer.concat([Buffer.from('éèê ok'), Buffer.of(0xff)]),
    /mixes UTF-8 with another encoding, near "éèê ok/,
  ],
  [gzipSync('words '.repeat(100)).subarray(0, 20), /gzip data is damaged/],
  [Buffer.from('PK\x03\x04\x14\0 and so on and on'), /workbook/],
])('refuses what it would misread', (bytes, message) => expect(() => decodeTextFile(bytes)).toThrow(message));

it('indexes texts as indexOf does', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: fc.constantFrom('a', 'é'), maxLength: 3 }), { maxLength: 40 }),
      (texts) => {
        const index = indexTexts(textColumn('id', texts));
        expect([...index.firstRows]).toEqual(texts.map((text) => texts.indexOf(text)));
        for (const text of ['', 'aé', 'b']) expect(index.rowOf(text)).toBe(texts.indexOf(text));
      },
    ),
  );
});
