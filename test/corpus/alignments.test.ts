import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { memorySource } from '../../src/core/io/files.js';
import { recordAt, tableFromColumns } from '../../src/core/text/table.js';
import { alignRows } from '../../src/corpus/alignments/align-rows.js';
import { tierOf } from '../../src/corpus/alignments/alignment.js';
import { frameLabels } from '../../src/corpus/alignments/frame-labels.js';
import { parseAlignments, readAlignments } from '../../src/corpus/alignments/read-alignments.js';
import { segmentCorpus } from '../../src/corpus/alignments/segment-corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { describeWith, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { CTM, LONG_TEXTGRID, MLF, SHORT_TEXTGRID } from './samples.js';
import { asText } from '../../src/core/io/text-file.js';

const parse = (text, file = 'a.txt', work = {}) =>
  parseAlignments(asText(memorySource(Buffer.from(text), file)), 'a', work);
const brief = (intervals) => intervals.map(({ start, end, label }) => [start, end, label]);

describe('parsing', () => {
  it.each([
    ['long', LONG_TEXTGRID],
    ['short', SHORT_TEXTGRID],
    ['CRLF', LONG_TEXTGRID.replaceAll('\n', '\r\n')],
    ['UTF-16', Buffer.from(`\ufeff${LONG_TEXTGRID}`, 'utf16le').swap16()],
  ])('reads a %s TextGrid', (_, text) => {
    const [{ tiers }] = parse(text);
    expect(tiers.map(({ name }) => name)).toEqual(['words', 'tones']);
    expect(brief(tiers[0].intervals)).toEqual([
      [0, 0.25, ''],
      [0.25, 1, 'say "é" = 2!\nnow'],
    ]);
    expect(brief(tiers[1].intervals)).toEqual([[0.5, 0.5, 'H*']]);
  });

  it('reads a CTM by channel, keeping the first of alternatives', () => {
    const events = [];
    const [call, other] = parse(CTM, 'a.txt', { onEvent: (event) => events.push(event.message) });
    expect(brief(tierOf(call, undefined, 0).intervals)).toEqual([
      [0.1, 0.3, 'one'],
      [1, 1.5, 'two'],
    ]);
    expect(brief(tierOf(call, 'B').intervals)).toEqual([[0.2, 0.7, 'yes']]);
    expect(brief(tierOf(other, 'words').intervals)).toEqual([[0, 1, 'no']]);
    expect(events).toEqual(['a.txt: left out 1 word of later alternatives.']);
  });

  it('reads an MLF with scores, words above phones and octal escapes', () => {
    const [first, second] = parse(MLF);
    expect([first.name, second.name]).toEqual(['one', 'two']);
    expect(brief(tierOf(first, 1).intervals)).toEqual([
      [0, 0.1, 'w'],
      [0.1, 0.3, 'ah'],
      [0.3, 0.4, 'sil'],
    ]);
    expect(brief(tierOf(first, 2).intervals)).toEqual([
      [0, 0.3, 'ONE'],
      [0.3, 0.4, 'SIL'],
    ]);
    expect(brief(tierOf(second).intervals)).toEqual([[0, 0.5, 'café']]);
  });

  it('reads labels in seconds, as Audacity writes them', () => {
    expect(brief(parse('0.5\t1.25\tgood day\n')[0].tiers[0].intervals)).toEqual([[0.5, 1.25, 'good day']]);
  });

  it.each([
    [LONG_TEXTGRID.slice(0, -20), /ends before a label/],
    [LONG_TEXTGRID.replace('xmax = 0.25', 'xmax = -1'), /line 18: "" ends at -1 s/],
    [`${SHORT_TEXTGRID}0.7\n"L"\n`, /goes on after its last tier/],
    [`${CTM}call A * * word\n`, /line 10: .* not a timed CTM line/],
    [MLF.slice(0, -2), /"two" do not end/],
    ['0 100 a\nb\n', /line 2: "b" is not a timed label/],
  ])('names the place of damage', (text, message) => expect(() => parse(text)).toThrow(message));
});

describe('frameLabels', () => {
  const intervals = [
    { start: 0, end: 0.03, label: 'a' },
    { start: 0.03, end: 0.07, label: 'b' },
    { start: 0.08, end: 9, label: 'c' },
  ];

  it('gives each frame the label at its centre, with a boundary going to the later interval', () => {
    expect(frameLabels(intervals, 10, { frameShift: 0.01, gap: '_' }).join('')).toBe('aaabbbb_cc');
    expect(frameLabels(intervals, 10, { frameShift: 0.01, firstCentre: 0.0125, gap: '_' }).join('')).toBe(
      'aabbbb_ccc',
    );
  });
});

describe('matching alignments to utterances', () => {
  const aligned = (name, ...intervals) => ({
    name,
    source: name,
    tiers: [{ name: '', intervals: intervals.map(([start, end, label]) => ({ start, end, label })) }],
  });

  it("never gives one speaker's alignment to another's file of the same name", () => {
    const table = tableFromColumns({ id: ['x', 'y'], path: ['wav/ann/1.wav', 'wav/bob/1.wav'] });
    const ann = aligned('grids/ann/1', [0, 1, 'a']);
    expect(alignRows(table, [aligned('grids/bob/1', [0, 1, 'b']), ann]).map(([{ label }]) => label)).toEqual([
      'a',
      'b',
    ]);
    expect(() => alignRows(table, [ann])).toThrow(/1 utterance: y/);
    expect(alignRows(table, [ann], { skipUnaligned: true })[1]).toEqual([]);
  });

  it('makes segments, from times of the recording or of the utterance', async () => {
    const path = join(scratchFolder(), 'c.csv');
    writeFileSync(path, 'id,path,speaker,start,end\nu1,r.wav,ann,2,4\nu2,r.wav,bob,10,12\n');
    const alignments = [
      aligned('r', [0, 1, 'before'], [2.5, 3, 'in'], [3, 3.5, 'sil']),
      aligned('u2', [0.5, 1, 'own']),
    ];
    const { table } = segmentCorpus(await readCorpus(path), alignments, { skipLabels: ['sil'] });
    expect([recordAt(table, 0), recordAt(table, 1), table.length]).toEqual([
      { id: 'u1-0000', path: 'r.wav', speaker: 'ann', start: '2.5', end: '3', label: 'in', utterance: 'u1' },
      {
        id: 'u2-0000',
        path: 'r.wav',
        speaker: 'bob',
        start: '10.5',
        end: '11',
        label: 'own',
        utterance: 'u2',
      },
      2,
    ]);
  });
});

describeWith(['shared'], "other tools' label files", () => {
  const read = async (path) => (await readAlignments(shared('data/formats', path)))[0];

  it('all load', async () => {
    const names = readdirSync(shared('data/formats'), { recursive: true }).filter((name) =>
      /\.(TextGrid|ctm|lab)$/.test(name),
    );
    expect(names.length).toBe(27);
    for (const name of names) expect((await read(name)).tiers.length, name).toBeGreaterThan(0);
  });

  it('agree across long, short and UTF-16 forms', async () => {
    const { tiers } = await read('textgrid-rpraat/H.TextGrid');
    for (const form of ['UTF16', 'short', 'short_UTF16']) {
      expect((await read(`textgrid-rpraat/H_${form}.TextGrid`)).tiers).toEqual(tiers);
    }
  });

  it('give the same phones from HTS states as from HTS phones', async () => {
    const { intervals } = tierOf(await read('htk-labels/label_phone_align'), 'phones');
    expect(brief(intervals.slice(0, 2))).toEqual([
      [0, 0.205, 'sil'],
      [0.205, 0.34, 'ao'],
    ]);
    const fromStates = tierOf(await read('htk-labels/label_state_align'), 'phones').intervals;
    expect(fromStates.map(({ label }) => label)).toEqual(intervals.map(({ label }) => label));
  });
});
