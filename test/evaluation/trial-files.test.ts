import fc from 'fast-check';
import { gzipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { memorySource } from '../../src/core/io/files.js';
import { tableFromColumns } from '../../src/core/text/table.js';
import type { Corpus } from '../../src/corpus/corpus.js';
import { labelScores } from '../../src/evaluation/trials/label-scores.js';
import { enrollmentRows, utteranceRows } from '../../src/evaluation/trials/match-corpus.js';
import { readScores, readTrialList } from '../../src/evaluation/trials/read-trials.js';
import { allPairs } from '../../src/evaluation/trials/trials.js';
import { writeScores } from '../../src/evaluation/trials/write-scores.js';
import { scratchFolder } from '../support/scratch.js';

const file = (text: string | Uint8Array) => memorySource(Buffer.from(text), 'file');
const corpusOf = (columns): Corpus => ({
  source: 'test.csv',
  kind: 'csv',
  root: '/data',
  table: tableFromColumns(columns),
});
const rowsOf = (list) =>
  Array.from(list.speakerIndex, (speaker: number, i) =>
    [
      list.speakers[speaker],
      list.utterances[list.utteranceIndex[i]],
      list.scores?.[i],
      list.isTarget?.[i],
    ].filter((cell) => cell !== undefined),
  );
function listening() {
  const warnings: string[] = [];
  return { warnings, onEvent: (event) => void warnings.push(event.message) };
}

describe('score files', () => {
  it.each([
    ['spaces', 'a  x 1.5\n\nb y -2e0\n'],
    ['tabs, a BOM and CRLF', '\ufeffa\tx\t1.5\r\nb\ty\t-2\r\n'],
    ['a title and a header', 'Our scores\n\nScore,Model ID,Segment ID\n1.5,a,x\n-2,b,y\n,,\n'],
    ['a header with an index column', ',enroll,test,score\n0,a,x,1.5\n1,b,y,-2'],
    ['semicolons and decimal commas', '"a";"x";1,5\nb;y;−2,0'],
    ['comments', '# threshold 0.5\na x 1.5\n#done\nb y -2'],
    ['further columns', 'a x 1.5 0.3\nb y -2 0.4'],
    ['the score first', '1.5 a x\n-2 b y'],
    ['gzip', gzipSync(Buffer.from('a x 1.5\nb y -2'))],
  ])('with %s', (_, text) => {
    expect(rowsOf(readScores(file(text)))).toEqual([
      ['a', 'x', 1.5],
      ['b', 'y', -2],
    ]);
  });

  it.each([
    'a x 1.5 target\nb y -2 nontarget',
    'a x 1 1.5\nb y 0 -2',
    'a,x,1.5,1.0\nb,y,-2,0.0',
    '1 a x 1.5\n0 b y -2',
    'a a x 1.5\nb c y -2',
  ])('with labels: %j', (text) =>
    expect(rowsOf(labelScores(readScores(file(text))))).toEqual([
      ['a', 'x', 1.5, 1],
      ['b', 'y', -2, 0],
    ]),
  );

  it('with accents stored either way', () => {
    expect(readScores(file('jos\u00e9 x 1\njose\u0301 y 2')).speakers).toEqual(['jos\u00e9']);
  });

  it('with no names', () => {
    expect(rowsOf(readScores(file('1 target\n1 target\n0.5 nontarget')))).toEqual([
      ['', '', 1, 1],
      ['', '', 1, 1],
      ['', '', 0.5, 0],
    ]);
  });

  it.each([
    ['', 'empty'],
    ['speaker,utterance,score', 'are not scores'],
    ['a x target', 'are not scores'],
    ['a,x,3,53\nb,y,-2,27', 'are not scores'],
    ['a x n/a\na y 1\nb y 2', 'line 1: The score "n/a"'],
    ['a x nan\nb y 1', 'line 1: The score is nan'],
    ['a x 1\nb y 2\nc z', 'line 3: The line has 2 columns'],
    ['a x 1\nb y 2\nc z high', 'line 3: The score "high"'],
    ['a x 1 target\nb y 2 target\nc z 3 traget', 'line 3: The label "traget"'],
    ['a x 1.5\nb y 1,234', 'line 2: The scores mix'],
    ['a x 1\nb y 2\na x 3', 'line 3: The trial "a" against "x" is also on line 1, with another score'],
  ])('refuses %j', (text, message) => expect(() => readScores(file(text))).toThrow(message));

  it('count a repeated trial once, and say so', () => {
    const { warnings, onEvent } = listening();
    const list = readScores(file('a x 1\na x 1\nb x 2'), { onEvent });
    expect([rowsOf(list), list.duplicates]).toEqual([
      [
        ['a', 'x', 1],
        ['b', 'x', 2],
      ],
      1,
    ]);
    expect(warnings).toEqual(['file: dropped 1 duplicate trial (line 2 repeats line 1).']);
  });

  it('have 17 significant digits, unless 15 or fewer are enough', () => {
    const path = join(scratchFolder(), 'scores.txt');
    const scores = Float64Array.of(0, 0.1, -2.5, 1e21, 1e-7 / 3, Math.PI, -1 / 300, 0.7 + 0.1);
    writeScores(path, { ...allPairs({ speakers: ['a'], utterances: [...'12345678'] }), scores });
    expect(readFileSync(path, 'utf8').replace(/^a\t\d\t(.*)\n/gm, '$1 ')).toBe(
      '0 0.1 -2.5 1e+21 3.3333333333333334e-8 3.1415926535897931 -0.0033333333333333335 0.79999999999999993 ',
    );
  });

  it('keep every digit, and any name on its own line', () => {
    const path = join(scratchFolder(), 'scores.txt');
    const speakers = ['Ann Lee', 'tab\there', '"Bob"', '#1', 'a,b;c'];
    const utterances = ['two\nlines', 'take 1'];
    const key = corpusOf({ id: utterances, path: ['1.wav', '2.wav'], speaker: ['tab\there', '"Bob"'] });
    const scoreLists = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), {
      minLength: 10,
      maxLength: 10,
    });
    fc.assert(
      fc.property(scoreLists, (values) => {
        const scores = Float64Array.from(values, (value) => value + 0);
        writeScores(path, { ...allPairs({ speakers, utterances }), scores });
        const trials = labelScores(readScores(path), key);
        expect(trials.scores).toEqual(scores);
        expect([...trials.isTarget]).toEqual([0, 0, 1, 0, 0, 1, 0, 0, 0, 0]);
      }),
      { numRuns: 15 },
    );
    expect(readFileSync(path, 'utf8')).toMatch(/^Ann Lee\ttwo\\nlines\t\S+\nAnn Lee\ttake 1\t/);
  });
});

describe('trial lists', () => {
  it.each([
    ['Kaldi', 'a x target\n1 y nontarget'],
    ['VoxCeleb', '1 a x\n0 1 y'],
    ['NIST', 'modelid\tsegmentid\tside\ttargettype\na\tx\ta\ttarget\n1\ty\ta\tnontarget'],
  ])('of %s', (_, text) =>
    expect(rowsOf(readTrialList(file(text)))).toEqual([
      ['a', 'x', 1],
      ['1', 'y', 0],
    ]),
  );

  it('are read with any delimiter, line ending and spelling of accents', () => {
    const names = fc.constantFrom('a', 'b', '1', '#1', 'jos\u00e9', 'jose\u0301', 'x'.repeat(20));
    const trials = fc.uniqueArray(
      fc.tuple(names, names, fc.boolean(), fc.constantFrom('\n', '\r\n', '\r', '\n\n')),
      {
        minLength: 1,
        maxLength: 30,
        selector: ([speaker, utterance]) => `${speaker} ${utterance}`.normalize(),
      },
    );
    fc.assert(
      fc.property(trials, fc.constantFrom(' ', '\t', ',', ';'), (rows, gap) => {
        const text = rows.map(
          ([s, u, same, end], i) => [s, u, i / 4, same ? 'target' : 'nontarget'].join(gap) + end,
        );
        const expected = rows.map(([s, u, same], i) => [s.normalize(), u.normalize(), i / 4, Number(same)]);
        expect(rowsOf(readScores(file(text.join(''))))).toEqual(expected);
      }),
      { seed: 1 },
    );
    expect(() => readTrialList(file('a x\r\nb y\r\na y\r\nb x y\r\n'))).toThrow(
      'line 4: The line has 3 columns',
    );
    expect(() => readTrialList(file('a x\nb y\na y\nb\nx\n'))).toThrow('line 4: The line has 1 column');
  });

  it('with no labels', () => {
    expect(rowsOf(readTrialList(file('enroll,test\na,x y')))).toEqual([['a', 'x y']]);
  });
});

describe('keys', () => {
  const scores = readScores(file('a x 1\na y 2\nb x 3'));

  it('must be scored in full, unless told otherwise', () => {
    const key = readTrialList(file('b x nontarget\nb y target\na x target'));
    expect(() => labelScores(scores, key)).toThrow(
      'no score for 1 of the 3 trials in file, such as "b" against "y"',
    );
    const { warnings, onEvent } = listening();
    const trials = labelScores(scores, key, { skipMissing: true, onEvent });
    expect(rowsOf(trials)).toEqual([
      ['a', 'x', 1, 1],
      ['b', 'x', 3, 0],
    ]);
    expect([trials.missing, trials.unkeyed, warnings.length]).toEqual([1, 1, 2]);
  });

  it('come from a manifest, for speakers or for recordings', () => {
    const key = corpusOf({ id: ['x', 'y'], path: ['a/x.wav', 'b/y.wav'], speaker: ['a', 'b'] });
    expect(labelScores(scores, key)).toMatchObject({ isTarget: Uint8Array.of(1, 0, 0), missing: 1 });
    const pairs = readScores(file('a/x.wav b/y.wav 1\nb/y.wav b/y.wav 2'));
    expect(labelScores(pairs, key)).toMatchObject({ isTarget: Uint8Array.of(0, 1), missing: 0 });
  });

  it('are needed, and must be about the same trials', () => {
    expect(() => labelScores(scores)).toThrow('`trials`');
    expect(() => labelScores(scores, readTrialList(file('x a target')))).toThrow('enrolled side first');
  });
});

describe('names in a corpus', () => {
  const corpus = corpusOf({
    id: ['one', 'two', 'id2-v-00002'],
    path: ['wav/id1/x6u/00001.flac', 'wav/id1/y7/00001.flac', 'other.flac'],
    speaker: ['id1', 'id1', 'id2'],
  });

  it('are ids, or the ends of paths under any extension', () => {
    const names = [
      'two',
      'id1/x6u/00001.wav',
      'y7\\00001',
      '/data/other.flac',
      'id1-y7-00001',
      'id2/v/00002.wav',
    ];
    expect([...utteranceRows(corpus, names)]).toEqual([1, 0, 1, 2, 1, 2]);
    expect(enrollmentRows(corpus, ['id1', 'other.wav']).map((rows) => [...rows])).toEqual([[0, 1], [2]]);
  });

  it('are refused when unknown or ambiguous', () => {
    expect(() => utteranceRows(corpus, ['one', '6u/00001.wav'])).toThrow('lacks 1 of the 2 utterances');
    expect(() => utteranceRows(corpus, ['00001.wav'])).toThrow('could be "one" or "two"');
  });
});
