import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { memorySource } from '../../src/core/io/files.js';
import { readCsv } from '../../src/corpus/csv/csv-reader.js';
import { encodeCsv } from '../../src/corpus/csv/csv-writer.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { folderWith, recordsOf } from './files.js';
import { asText } from '../../src/core/io/text-file.js';

const written = (header, rows) => Buffer.concat([...encodeCsv(header, rows)]);
const read = async (text, options) =>
  recordsOf(await readCorpus(join(folderWith({ 'm.csv': text }), 'm.csv'), options));

describe('the CSV writer', () => {
  it.each(['=1+1', '-cmd|x', '+SUM(A1)', '@x', '-1+1', '-4/2', "'=1", '＝1'])('guards %s', (cell) => {
    expect(written(['a'], [[cell]]).toString()).toBe(`a\n'${cell}\n`);
  });

  it.each(['-3.5', '-abc.wav', '+1e-3', '--PJHx_WEs', '-', "'tis", '007'])('leaves %s', (cell) => {
    expect(written(['a'], [[cell]]).toString()).toBe(`a\n${cell}\n`);
  });

  it('writes nothing that the reader changes', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'=+-@\'",;|\t\r\n #aé1.'), maxLength: 6 });
    fc.assert(
      fc.property(fc.array(fc.tuple(cell, cell), { maxLength: 8 }), (pairs) => {
        const rows = pairs.map(([a, b], i) => [a, `u${i}`, b]);
        const csv = readCsv(asText(memorySource(written(['x', 'id', 'y'], rows), 'a.csv')));
        expect(Array.from(csv.rows, ({ cells }) => cells)).toEqual(rows);
      }),
      { numRuns: 1000 },
    );
  });
});

describe('manifests as spreadsheets save them', () => {
  const CLEAN = 'id,path,speaker,start,end\n007,a/é.wav,Zoë,0.5,1.25\n008,a/b.wav,Ann,1.125,1234.5\n';
  const EXPECTED = [
    { id: '007', path: 'a/é.wav', speaker: 'Zoë', start: '0.5', end: '1.25' },
    { id: '008', path: 'a/b.wav', speaker: 'Ann', start: '1.125', end: '1234.5' },
  ];
  const semicolons = CLEAN.replaceAll(',', ';').replace(/(?<=\d)\./g, ',');

  it.each(
    Object.entries({
      clean: CLEAN,
      'UTF-16 with tabs': Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
      'Windows-1252 with CRLF': Buffer.from(CLEAN.replaceAll('\n', '\r\n'), 'latin1'),
      'decimal commas': semicolons,
      'points for thousands': `sep=;\n${semicolons.replace('1234', '1.234')}`,
      'commas for thousands': CLEAN.replace('1234.5', '"1,234.5"'),
      'a clock time': CLEAN.replace('1234.5', '0:20:34.5'),
      'a title and blank rows': `Audio,,,,\n"Recorded in May, by Ann\n,,,,\n${CLEAN.replaceAll('\n', '\n\n,,,,\n')}`,
      'other names': CLEAN.replace(/.*/, ' ID , File Name,speaker_id,Start (s),End time'),
      'an index column': `,${CLEAN.replace(/\n(?=.)/g, '\n1,')}`,
      'empty columns': CLEAN.replaceAll('\n', ',,\n'),
      backslashes: CLEAN.replaceAll('/', '\\'),
      'two files joined': CLEAN.replace('\n008', '\nid,path,speaker,start,end\n008'),
    }),
  )('reads %s', async (_, text) => expect(await read(text)).toEqual(EXPECTED));

  it('keeps quotation marks that quote nothing', async () => {
    const rows = await read('path\ttext\na.wav\t"No," he said\nb.wav\ta 12" record\n');
    expect(rows.map(({ text }) => text)).toEqual(['"No," he said', 'a 12" record']);
  });

  it('loses no row of a TSV to a quotation that runs over several, and still reads a quoted line break', async () => {
    const rows = await read('path\ttext\na\t"Come in.\nb\tSit down."\nc\t"two\nlines"\nd\t"Well\n');
    expect(rows.map(({ text }) => text)).toEqual(['"Come in.', 'Sit down."', 'two\nlines', '"Well']);
  });

  it('makes the shortest ids that differ', async () => {
    const idsOf = async (text) => (await read(text)).map(({ id }) => id);
    expect(await idsOf('path\nx/a.wav\nx/b.wav')).toEqual(['a', 'b']);
    expect(await idsOf('path\n/x/ann/1.wav\n/x/bob/1.wav')).toEqual(['ann/1', 'bob/1']);
    expect(await idsOf('path,start,end\na.wav,0,1.5\na.wav,2,3')).toEqual([
      'a-00000000-00001500',
      'a-00002000-00003000',
    ]);
  });

  it('warns of a segment that has only one of its times', async () => {
    const events = [];
    await read('path,start,end\na.wav,,\nb.wav,n/a,2\n', { onEvent: (event) => events.push(event.message) });
    expect(events).toEqual([
      expect.stringMatching(/row 3: Only one of start and end is given for 1 utterance/),
    ]);
  });

  it.each([
    ['id,path\na,1.wav\n\na,2.wav', /m\.csv, row 4: The id "a" is a duplicate: it is also in .*row 2/],
    ['path\na.wav\na.wav', /row 3: "a\.wav" is a duplicate/],
    ['id,speaker\na,b', /no "path" column; the header has: id, speaker/],
    ['path,Path\na,b', /Two columns/],
    ['path,text\na.wav,one, two', /row 2: The row has 3 cells/],
    ['path,text\na.wav,"open\nb.wav,x', /row 2: A cell opens a quotation mark/],
    ['path,start,end\na.wav,2,1', /row 2: The segment ends at 1 s/],
    ['path,start\na.wav,-2', /row 2: The start is -2 s/],
    ['path,start\na.wav,0x10', /"0x10" is not a time/],
    ['path,start\na.wav,"1,234"', /"1,234" could be thousands or a decimal/],
    ['path,channel\na.wav,0\nb.wav,left', /row 3: The channel "left"/],
    ['path,speaker\n,ann', /row 2: The path is empty/],
    ['path\nf.npy', /`timeAxis: "first"`/],
    ['path,speaker\n', /lists nothing/],
  ])('refuses %j', (text, message) => expect(read(text)).rejects.toThrow(message));
});
