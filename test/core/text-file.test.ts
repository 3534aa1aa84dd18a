import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { memorySource } from '../../src/core/io/files.js';
import { textColumn } from '../../src/core/text/table.js';
import { asText, textLines, wholeText } from '../../src/core/io/text-file.js';
import { indexTexts } from '../../src/core/text/text-index.js';

const TEXT = 'Zoë paid €5 – “fine”';
const WINDOWS_1252 = Buffer.from('Zo\xeb paid \x805 \x96 \x93fine\x94', 'latin1');
const CHUNK = 1 << 20;
const sourceOf = (bytes, options?) => asText(memorySource(Buffer.from(bytes), 'a.txt'), options);
const textOf = (bytes, options?) => wholeText(sourceOf(bytes, options));
const linesOf = (bytes) => [...textLines(sourceOf(bytes))];

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16 with no mark', Buffer.from(TEXT, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['Windows-1252', WINDOWS_1252],
  ['gzip in two members', Buffer.concat([gzipSync(TEXT.slice(0, 5)), gzipSync(TEXT.slice(5))])],
])('decodes %s', (_, bytes) => expect(textOf(bytes)).toBe(TEXT));

it.each([
  ['windows-1251', 'c8e2e0ed', 'Иван'],
  ['Shift_JIS', '8e52936395', undefined],
  ['Shift_JIS', '8e529363', '山田'],
  ['gbk', 'd5c5c8fd', '张三'],
  ['euc-kr', '8c63', '똠'],
  ['macintosh', '5a6f91', 'Zoë'],
  ['utf-16le', '18043204', 'Ив'],
  ['iso-2022-jp', '1b24423b331b2842', '山'],
  ['windows-1251', 'd098d0b2', 'Ив'],
  ['windows-1251', 'fffe18043204', 'Ив'],
  ['utf-8', '5a6feb', undefined],
])('given %s, reads %s as %s, with no warning', (encoding, hex, text) => {
  const read = () => textOf(Buffer.from(hex, 'hex'), { encoding, onEvent: () => expect.unreachable() });
  if (text) expect(read()).toBe(text);
  else expect(read).toThrow('is not valid');
});

it('warns once of a file taken as Windows-1252, however often it is read', () => {
  const messages = [];
  const source = sourceOf(Buffer.from('a,\xc8\xe2\xe0\xed,b', 'latin1'), {
    onEvent: ({ message }) => messages.push(message),
  });
  expect([wholeText(source), ...textLines(source)]).toEqual(['a,Èâàí,b', 'a,Èâàí,b']);
  expect(messages).toEqual([expect.stringMatching(/^a.txt .* Windows-1252, .*"Èâàí".*`encoding`/)]);
});

it('refuses an unknown encoding, even for plain text', () => {
  expect(() => textOf('a', { encoding: 'ansi' })).toThrow('`encoding` is "ansi"');
});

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
  expect(textOf(Buffer.from('café', 'latin1'))).toBe('café');
});

it.each([
  [Buffer.concat([Buffer.from('éèê ok'), Buffer.of(0xff)]), /not valid utf-8, at "ok\ufffd".*`encoding`/],
  [gzipSync('words '.repeat(100)).subarray(0, 20), /gzip data is damaged/],
  [Buffer.from('PK\x03\x04\x14\0 and so on and on'), /workbook/],
])('refuses what it would misread', (bytes, message) => expect(() => textOf(bytes)).toThrow(message));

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
