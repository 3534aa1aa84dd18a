import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { columnTexts } from '../../src/core/text/table.js';
import { segmentTurns } from '../../src/corpus/cutting/segment-turns.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { attributeWords } from '../../src/corpus/transcripts/attribute-words.js';
import { readTranscript } from '../../src/corpus/transcripts/read-transcript.js';
import { readTurns } from '../../src/corpus/turns/read-turns.js';
import { readUem } from '../../src/corpus/turns/rttm.js';
import { checkTurnsOutput, formatTurns, writeTurns } from '../../src/corpus/turns/turns.js';
import { scratchFolder } from '../support/scratch.js';

const turn = (speaker, start, end, more = {}) => ({ recording: 'talk', speaker, start, end, ...more });
function saved(name, contents) {
  const path = join(scratchFolder(), name);
  writeFileSync(
    path,
    typeof contents === 'string' || ArrayBuffer.isView(contents) ? contents : JSON.stringify(contents),
  );
  return path;
}

describe('files of turns', () => {
  const awkward = ['Ann Lee', '=SUM(A1)', '<b>&amp; --> "x"', '100%20', '李'].flatMap((name, i) =>
    ['a call', 'b/c'].map((recording) => turn(name, i + 0.25, 3600 + i, { recording })),
  );

  it.each(['rttm', 'json', 'csv', 'TextGrid', 'vtt'])(
    'gives names and times back from .%s, in order',
    async (extension) => {
      const folder = scratchFolder();
      const paths = writeTurns(join(folder, `out.${extension}`), awkward.toReversed());
      expect(paths).toHaveLength(['TextGrid', 'vtt'].includes(extension) ? 2 : 1);
      const inOrder = awkward.toSorted((a, b) => a.recording.localeCompare(b.recording));
      expect(await readTurns(paths.length > 1 ? join(folder, 'out') : paths[0])).toEqual(inOrder);
    },
  );

  it('keeps text as text', () => {
    expect(formatTurns([turn('Ann Lee', 1, 2.5, { channel: 1 })], 'rttm')).toBe(
      'SPEAKER talk 2 1.000 1.500 <NA> <NA> Ann%20Lee <NA> <NA>\n',
    );
    expect(formatTurns([turn('=1+1', 1, 2)], 'csv')).toBe("recording,speaker,start,end\ntalk,'=1+1,1,2\n");
    expect(formatTurns([turn('a>', 1, 2, { text: '<i>\n\nb' })], 'vtt')).toBe(
      'WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n<v a&gt;>&lt;i&gt; b\n',
    );
  });

  it('refuses an unknown extension or a foreign file before any work', () => {
    expect(() => checkTurnsOutput('out.xlsx')).toThrow(/End it in .rttm/);
    const path = saved('mine.rttm', 'labels');
    expect(() => checkTurnsOutput(path)).toThrow(/not be replaced/);
    expect(readFileSync(path, 'utf8')).toBe('labels');
  });

  it('reads RTTM and UEM as other tools write them, and names a bad line', async () => {
    const text =
      ';; note\r\nSPKR-INFO talk 1 <NA> <NA> <NA> unknown A <NA>\r\nSPEAKER\ttalk\t1\t0,5\t2\t<NA>\t<NA>\tAnn Lee\t<NA>\r\n';
    expect(await readTurns(saved('a.rttm', text))).toEqual([turn('Ann Lee', 0.5, 2.5)]);
    await expect(
      readTurns(saved('a.rttm', '\nSPEAKER talk 1 0 1 <NA> <NA> Ann Lee <NA> <NA>')),
    ).rejects.toThrow(/line 2.*no space in a name/);
    await expect(readTurns(saved('a.rttm', 'SPEAKER talk 1 2 -1 <NA> <NA> A'))).rejects.toThrow(
      /from 2 to 1 s/,
    );
    expect(readUem(saved('a.uem', 'talk 1 0 15.5\n'))).toEqual([{ recording: 'talk', start: 0, end: 15.5 }]);
  });

  it('reads a spreadsheet, named after its recording', async () => {
    expect(await readTurns(saved('talk.csv', 'Speaker;Start;Duration\nA;0:01,5;2,25\n'))).toEqual([
      turn('A', 1.5, 3.75),
    ]);
  });
});

describe('words to speakers', () => {
  const turns = [turn('A', 0, 2), turn('B', 2.1, 4)];
  const words = [
    [' How', 0, 0.5],
    [' are', 0.5, 1],
    [' you?', 1, 1.9],
    [' Very', 2.2, 3],
    [' well.', 3, 4],
  ];
  const text = ' How are you? Very well.';
  const timed = (spell = (word) => word) =>
    words.map(([word, start, end]) => ({ word: spell(word), start, end }));
  const token = (piece, from, to) => ({ text: piece, offsets: { from: 1000 * from, to: 1000 * to } });
  const tokens = [
    token('[_BEG_]', 0, 0),
    ...words.slice(0, 4).map((word) => token(...word)),
    token(' we', 3, 3.5),
    token('ll.', 3.5, 4),
  ];
  const said = async (path, by = turns) =>
    attributeWords(await readTranscript(path), by).turns.map((each) => `${each.speaker}: ${each.text}`);

  it.each([
    ['Whisper with word times', 'json', { segments: [{ start: 0, end: 4, text, words: timed() }] }],
    ['Whisper without', 'json', { segments: [{ start: 0, end: 4, text, tokens: [1, 2] }] }],
    [
      'WhisperX, with an untimed word',
      'json',
      { segments: [{ start: 0, end: 4, text, words: timed().with(1, { word: 'are' }) }] },
    ],
    ["OpenAI's bare words", 'json', { text, words: timed((word) => word.replace(/\W/g, '')) }],
    ['whisper.cpp', 'json', { transcription: [{ ...token(text, 0, 4), tokens }] }],
    [
      'whisper.cpp, with a segment for each token',
      'json',
      {
        transcription: [
          token('', 0, 0),
          ...words.slice(0, 2).map((word) => token(...word)),
          token(' you', 1, 1.9),
          token('?', 1.9, 2.4),
          token(' Very', 2.4, 3),
          ...tokens.slice(-2),
        ],
      },
    ],
    [
      'whisper.cpp, whose tokens are timed without the silences',
      'json',
      {
        transcription: [
          { ...token(' How are you?', 0, 1), tokens: [token(' How are you?', 0, 1)] },
          { ...token(' Very well.', 3, 4), tokens: [token(' Very', 1, 1.5), token(' well.', 1.5, 2)] },
        ],
      },
    ],
    [
      "Python's NaN",
      'json',
      `{"segments": [{"start": 0, "end": 4, "text": "${text}", "avg_logprob": -Infinity, "words": [{"word": "How", "start": NaN, "end": NaN}]}]}`,
    ],
    [
      'Transformers',
      'json',
      {
        chunks: [
          { text: 'How are you?', timestamp: [0, 2] },
          { text: 'Very well.', timestamp: [2.2, null] },
        ],
      },
    ],
    [
      'SRT',
      'srt',
      '1\r\n00:00:00,000 --> 00:00:02,000\r\n<i>How are</i>\r\nyou?\r\n\r\n2\r\n00:00:02,000 --> 00:00:04,000\r\nVery well.\r\n',
    ],
    [
      'WebVTT',
      'vtt',
      'WEBVTT\n\nfirst\n00:00.000 --> 00:04.000 align:start\n<c>How</c> are you&#63; Very well.\n\nNOTE none\n',
    ],
    ['CTM', 'ctm', words.map(([word, start, end]) => `talk 1 ${start} ${end - start}${word}\n`).join('')],
  ])('divides %s', async (_, extension, contents) => {
    expect(await said(saved(`talk.${extension}`, contents))).toEqual(['A: How are you?', 'B: Very well.']);
  });

  it('leaves a sentence with its speaker through an interjection, and goes by channel where there is one', async () => {
    const path = saved('talk.json', { segments: [{ start: 0, end: 4, text, words: timed() }] });
    expect(await said(path, [turn('B', 0, 1.2), turn('A', 0, 4)])).toEqual(['A: How are you? Very well.']);
    const call = saved('call.ctm', 'talk A 0 1 yes\ntalk B 0.2 0.5 no\n');
    expect(await said(call, [turn('A', 0, 1, { channel: 0 }), turn('B', 0, 1, { channel: 1 })])).toEqual([
      'A: yes',
      'B: no',
    ]);
  });

  it('gives a last chunk with no end a length, so that its subtitle shows', async () => {
    const path = saved('talk.json', { chunks: [{ text: ' Very well, then', timestamp: [1.8, null] }] });
    expect(attributeWords(await readTranscript(path), turns).turns).toEqual([
      turn('B', 1.8, 2.8, { text: 'Very well, then' }),
    ]);
  });

  it('counts what it had to guess', () => {
    const passages = [turn('', 1, 3.5, { text: 'no mark here' }), turn('', 9, 10, { text: 'late' })];
    expect(attributeWords(passages, turns)).toMatchObject({
      outside: 1,
      mixed: 1,
      turns: [{ speaker: 'B' }, { speaker: 'B', text: 'late' }],
    });
  });
});

describe('cutting by turns', () => {
  // A tone of 30 s, with pauses around 6 s and 13 s.
  const samples = Float32Array.from({ length: 240_000 }, (_, i) =>
    [6, 13].some((at) => Math.abs(i / 8000 - at) < 0.08) ? 0 : Math.sin(i) / 2,
  );
  const recording = (channels) => readCorpus(saved('talk.wav', encodeWav({ sampleRate: 8000, channels })));
  const rowsOf = ({ table }, ...names) =>
    columnTexts(table, names[0]).map((_, row) =>
      names.map((name) => columnTexts(table, name)[row]).join(' '),
    );

  it('cuts at pauses, leaves overlap out, and counts what it drops', async () => {
    const turns = [
      turn('A', 0, 10),
      turn('A', 10.3, 20),
      turn('B', 19, 25),
      turn('A', 26, 26.5),
      turn('B', 28, 33),
    ];
    const { corpus, leftOut } = await segmentTurns(await recording([samples]), turns, { maxSeconds: 8 });
    expect(rowsOf(corpus, 'speaker', 'start', 'end')).toEqual([
      'talk/A 0 6',
      'talk/A 6 13',
      'talk/A 13 18.9',
      'talk/B 20.1 25',
      'talk/B 28 30',
    ]);
    expect(leftOut).toEqual({ overlap: 1.2, tooShort: 0.5, pastEnd: 3 });
  });

  it('writes down the channel that was chosen for the corpus', async () => {
    const { corpus } = await segmentTurns({ ...(await recording([samples, samples])), channel: 1 }, [
      turn('A', 0, 5),
    ]);
    expect(rowsOf(corpus, 'channel', 'end')).toEqual(['1 5']);
  });

  it('keeps people on separate channels whole, and shared names as they are', async () => {
    const turns = [turn('A', 0, 5, { channel: 0 }), turn('B', 2, 4, { channel: 1 })];
    const { corpus } = await segmentTurns(await recording([samples, samples]), turns, { sharedNames: ['B'] });
    expect(rowsOf(corpus, 'speaker', 'channel', 'start', 'end')).toEqual(['talk/A 0 0 5', 'B 1 2 4']);
  });
});
