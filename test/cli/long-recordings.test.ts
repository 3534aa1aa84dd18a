import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { readAudio } from '../../src/audio/read-audio.js';
import { recordAt } from '../../src/core/text/table.js';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { describeWith, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

describeWith(['shared'], 'a call with a party on each channel', () => {
  const cwd = scratchFolder();
  const run = (line: string) => sonorantJson([...line.split(' '), '--threads', '1'], { cwd });

  // One person speaks within the first 4 s, and the other from 5 s on.
  beforeAll(async () => {
    const corpus = await readCorpus(shared('data/librispeech/test.csv'));
    const channels = [new Float32Array(160_000), new Float32Array(160_000)];
    for (const [side, row] of [0, 400].entries()) {
      const audio = await readAudio(utteranceAt(corpus, row).path);
      channels[side].set(audio.channels[0].subarray(0, 64_000), 80_000 * side);
    }
    writeFileSync(join(cwd, 'call.wav'), encodeWav({ sampleRate: 16_000, channels }));
  });

  it('is diarised and cut into a manifest that `features` takes', async () => {
    const { utterances } = run('segment call.wav --model starter --count 2 --out cut.csv');
    const { table } = await readCorpus(join(cwd, 'cut.csv'));
    const rows = Array.from({ length: utterances }, (_, row) => recordAt(table, row));
    expect(
      new Set(rows.map(({ speaker, channel, start }) => `${speaker} ${channel} ${Number(start) > 4.5}`)),
    ).toEqual(new Set(['call/speaker1 0 false', 'call/speaker2 1 true']));
    expect(readdirSync(cwd).filter((name) => name.endsWith('cache'))).toEqual([]);
    expect(run('features cut.csv --preset kaldi-fbank --out store').items).toBe(utterances);
  });

  it('is not cut by given turns with a flag that only diarising uses', () => {
    const line = 'segment call.wav --turns call.rttm --threshold 1 --out cut.csv';
    expect(sonorant(line.split(' '), { cwd }).stderr).toContain('--threshold is for finding turns');
  });

  it('gets a speaker on each turn of its transcript', () => {
    writeFileSync(join(cwd, 'call.ctm'), 'call 1 1 2 hello\ncall 1 6 2 goodbye\n');
    run('diarize call.wav --model starter --count 2 --transcript call.ctm --out call.txt');
    expect(readFileSync(join(cwd, 'call.txt'), 'utf8')).toBe(
      '[00:00:01.000] speaker1: hello\n[00:00:06.000] speaker2: goodbye\n',
    );
  });
});
