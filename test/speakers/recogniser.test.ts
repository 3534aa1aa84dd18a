import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { keyedRandom } from '../../src/core/random.js';
import { cellAt, selectUtterances, utteranceAt } from '../../src/corpus/corpus.js';
import { readUtterance } from '../../src/corpus/utterance-audio.js';
import * as sonorant from '../../src/index.js';
import { fuseScores } from '../../src/speakers/scoring/fusion.js';
import { scratchFolder } from '../support/scratch.js';
import { mono, say } from './voices.js';

const { enroll, identify, verify, resample } = sonorant;
const folder = scratchFolder();

let corpus, recogniser, speakers;
beforeAll(async () => {
  corpus = await sonorant.readCorpus(sonorant.writeSyntheticCorpus(folder, { speakers: 18, utterances: 6 }));
  ({ recogniser } = await sonorant.trainRecogniser(corpus, { cache: join(folder, 'cache') }));
  // Training heard speakers 0 to 17 only.
  speakers = [100, 101, 102, 103].map((voice) =>
    enroll(
      recogniser,
      `voice ${voice}`,
      [0, 1, 2].map((take) => say(voice, take)),
    ),
  );
});

describe('verify and identify', () => {
  it('tell unseen speakers apart, and name few strangers', () => {
    const takes = [3, 4, 5, 6, 7];
    const ranked = speakers.flatMap(({ name }, s) =>
      takes.map((take) => identify(recogniser, speakers, say(100 + s, take)).ranking[0].speaker === name),
    );
    expect(ranked.filter(Boolean).length).toBeGreaterThanOrEqual(18);
    const strangers = Array.from(
      { length: 30 },
      (_, i) => identify(recogniser, speakers, say(200 + i, 0)).speaker,
    );
    expect(strangers.filter((name) => name === null).length).toBeGreaterThanOrEqual(27);
  });

  it('give one score for a trial, whatever the gain, rate or channels', () => {
    const audio = say(100, 4);
    const { score } = verify(recogniser, speakers[0], audio);
    const quiet = audio.channels[0].map((sample) => sample / 300);
    expect(verify(recogniser, speakers[0], { ...audio, channels: [quiet, quiet] }).score).toBeCloseTo(
      score,
      2,
    );
    expect(Math.abs(verify(recogniser, speakers[0], resample(audio, 44_100)).score - score)).toBeLessThan(
      0.5,
    );
    expect(
      identify(recogniser, speakers, audio).ranking.find(({ speaker }) => speaker === 'voice 100').score,
    ).toBe(score);
  });

  it('accept by the threshold, which rises as fewer false accepts are asked for', () => {
    const [loose, strict] = [0.5, 1e-12].map((falseAcceptRate) =>
      verify(recogniser, speakers[0], say(100, 4), { falseAcceptRate }),
    );
    expect([loose.accepted, strict.accepted]).toEqual([true, false]);
    expect(strict.warnings).toEqual([expect.stringMatching(/extrapolated/)]);
    expect(() => verify(recogniser, speakers[0], say(100, 4), { falseAcceptRate: 1 })).toThrow(
      /between 0 and 1/,
    );
  });

  it('warn of a narrower band than the training data', () => {
    const narrow = (audio) => verify(recogniser, speakers[0], audio, { falseAcceptRate: 0.1 }).warnings;
    expect(narrow(say(100, 4, 8000))).toEqual([expect.stringMatching(/narrower band/)]);
    expect(narrow(say(100, 4))).toEqual([]);
  });

  it('refuse clips with almost no speech, as enroll does', () => {
    const random = keyedRandom(0, 'noise');
    const clips = [
      new Float32Array(32_000),
      new Float32Array(32_000).map(() => 0.01 * random.normal()),
      new Float32Array(32_000).map((_, i) => 0.5 * Math.sin(i / 5)),
      say(100, 4).channels[0].slice(6000, 9000),
      new Float32Array(10),
    ];
    for (const clip of clips) {
      expect(() => verify(recogniser, speakers[0], mono(clip))).toThrow(/speech|too short/);
      expect(() => enroll(recogniser, 'x', [{ ...mono(clip), name: 'clip.wav' }])).toThrow(/^clip\.wav: /);
    }
  });

  it("refuse another model's speakers", () => {
    expect(() => verify({ ...recogniser, id: 'other' }, speakers[0], say(100, 4))).toThrow(
      /enrolled with another model/,
    );
  });
});

describe('enroll', () => {
  it('gives the same speaker from recordings added later, and counts a repeat once', () => {
    const first = enroll(recogniser, 'voice 100', [say(100, 0)]);
    const saved = sonorant.loadSpeakers(sonorant.encodeSpeakers([first]))[0];
    const updated = enroll(recogniser, saved, [say(100, 1), say(100, 0), say(100, 2)]);
    expect(updated.enrolled).toEqual(speakers[0].enrolled);
    expect(updated.warnings).toEqual([expect.stringMatching(/1 recording .* came twice/)]);
  });

  it('refuses to save two speakers of one name', () => {
    expect(() => sonorant.encodeSpeakers([speakers[0], speakers[0]])).toThrow(/Two speakers are named/);
  });
});

describe('a saved recogniser', () => {
  it('scores the same, and nearly the same when compact', () => {
    const [exact, compact] = [false, true].map((isCompact) => {
      const path = join(folder, `${isCompact}.safetensors`);
      sonorant.saveModel(path, recogniser, { compact: isCompact });
      const bytes = readFileSync(path);
      return {
        size: bytes.length,
        score: verify(sonorant.loadRecogniser(bytes), speakers[1], say(101, 5)).score,
      };
    });
    expect(exact.score).toBe(verify(recogniser, speakers[1], say(101, 5)).score);
    expect(Math.abs(compact.score - exact.score)).toBeLessThan(0.2);
    expect(compact.size).toBeLessThanOrEqual(exact.size);
  });
});

describe('scoreCorpus', () => {
  it("gives verify's scores, from enrolled speakers or from their corpus", async () => {
    const rowsOf = (name) =>
      [...Array(corpus.table.length).keys()].filter((row) => cellAt(corpus.table, 'speaker', row) === name);
    const [own, other] = [rowsOf('speaker01'), rowsOf('speaker02')];
    const read = (rows) => Promise.all(rows.map((row) => readUtterance(utteranceAt(corpus, row))));
    const speaker = enroll(recogniser, 'speaker01', await read(own.slice(0, 3)));
    const tested = [own[4], other[0]];
    const expected = (await read(tested)).map((audio) => verify(recogniser, speaker, audio).score);
    for (const enrollment of [[speaker], selectUtterances(corpus, own.slice(0, 3))]) {
      const options = {
        enroll: enrollment,
        test: selectUtterances(corpus, tested),
        cache: join(folder, 'scoring'),
      };
      const { trials } = await sonorant.scoreCorpus(recogniser, options);
      expect([...trials.isTarget]).toEqual([1, 0]);
      trials.scores.forEach((score, i) => expect(score).toBeCloseTo(expected[i], 3));
    }
  });
});

describe('fuseScores', () => {
  it('averages the likelihood ratios of the conditions, without overflow', () => {
    const calibrations = [1, 0].map((weight) => ({ weights: [weight], bias: 0 }));
    const [even, huge] = fuseScores(calibrations, [Float64Array.of(Math.log(3), 2000)]);
    expect(even).toBeCloseTo(Math.log(2), 12);
    expect(huge).toBeCloseTo(2000 - Math.log(2), 9);
  });
});
