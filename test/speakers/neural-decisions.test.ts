import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { throughTelephone } from '../../src/speakers/encoders/altered-copies.js';
import { describeWith, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { cosine, joined, mono, tone } from './voices.js';

const folder = scratchFolder();
const byPhone = ({ channels: [samples] }) => sonorant.resample(mono(throughTelephone(samples, 16_000)), 8000);

describeWith(['shared'], 'the neural encoder on real speech', () => {
  let recogniser, corpus, rows, audio, speakers;
  beforeAll(async () => {
    recogniser = await sonorant.openRecogniser(shared('models', 'campplus.onnx'));
    corpus = await sonorant.readCorpus(shared('data', 'librispeech', 'train.csv'));
    const names = sonorant.columnTexts(corpus.table, 'speaker');
    rows = [...new Set(names)].slice(0, 4).map((name) => [0, 1].map((take) => names.indexOf(name) + take));
    audio = await Promise.all(
      rows.map((own) =>
        Promise.all(own.map((row) => sonorant.readUtterance(sonorant.utteranceAt(corpus, row)))),
      ),
    );
    speakers = [];
    for (const s of [0, 1, 2])
      speakers.push(await recogniser.enroll(names[rows[s][0]], [audio[s][0]], { others: speakers }));
  });
  afterAll(() => recogniser.close());

  it('names the enrolled and nobody else, on either band', async () => {
    expect(
      speakers.flatMap(({ warningCodes }) => warningCodes).filter((code) => code !== 'little-speech'),
    ).toEqual([]);
    const [wide, narrow] = [[], []];
    for (const [, test] of audio) {
      wide.push(await recogniser.identify(speakers, test));
      narrow.push(await recogniser.identify(speakers, byPhone(test)));
    }
    const names = speakers.map(({ name }) => name);
    expect(wide.map(({ speaker }) => speaker)).toEqual([...names, null]);
    // Strangers score high on a telephone, so one short enrollment does not always suffice to name its speaker.
    expect(narrow.slice(0, 3).map(({ ranking }) => ranking[0].speaker)).toEqual(names);
    expect([narrow[0].speaker, narrow[3].speaker]).toEqual([names[0], null]);
  });

  it('scores a telephone test against the telephone form of the enrollment, and the other way round', async () => {
    const [enrollment, test] = audio[0];
    const across = cosine(await recogniser.embed(enrollment), await recogniser.embed(byPhone(test)));
    const within = cosine(await recogniser.embed(byPhone(enrollment)), await recogniser.embed(byPhone(test)));
    expect(within).toBeGreaterThan(across + 0.1);
    expect((await recogniser.verify(speakers[0], byPhone(test))).score).toBeCloseTo(within, 1);
    expect((await recogniser.compare(byPhone(enrollment), test)).score).toBeCloseTo(within, 1);
  });

  it('is not moved by a beep, silence or the gain', async () => {
    const [samples] = audio[0][1].channels;
    const plain = await recogniser.embed(mono(samples), { speechOnly: true });
    const padded = joined(tone(1, 1000), samples, new Float32Array(64_000));
    expect(cosine(await recogniser.embed(mono(padded), { speechOnly: true }), plain)).toBeGreaterThan(0.97);
    expect(cosine(await recogniser.embed(mono(padded)), plain)).toBeLessThan(0.9);
    expect(
      cosine(
        await recogniser.embed(mono(samples.map((sample) => sample / 1000)), { speechOnly: true }),
        plain,
      ),
    ).toBeGreaterThan(0.999);
  });

  it('warns of a stray recording, a second name and a replay', async () => {
    expect((await recogniser.enroll(speakers[0], [audio[3][0]])).warningCodes).toEqual([
      'unlike-own-recordings',
    ]);
    const again = await recogniser.enroll('again', [audio[1][1]], { others: speakers });
    expect(again.warnings[again.warningCodes.indexOf('like-another-speaker')]).toContain(speakers[1].name);
    expect((await recogniser.verify(speakers[2], sonorant.encodeWav(audio[2][0]))).warningCodes).toEqual([
      'enrollment-recording',
    ]);
  });

  it('decides a corpus on threads as verify does', async () => {
    const [enroll, test] = [rows.slice(0, 3).map(([row]) => row), rows.map(([, row]) => row)].map((own) =>
      sonorant.selectUtterances(corpus, own),
    );
    const executor = sonorant.threadExecutor(2);
    const { trials } = await sonorant.scoreCorpus(recogniser.model, {
      enroll,
      test,
      cache: join(folder, 'cache'),
      decide: true,
      executor,
    });
    await executor.close();
    for (const t of [0, 3]) {
      const at = trials.speakers.indexOf(speakers[0].name) * 4 + t;
      const { score, threshold, decision } = await recogniser.verify(speakers[0], audio[t][1], {
        others: speakers,
      });
      expect([trials.scores[at], trials.decisions[at]]).toEqual([score, decision]);
      expect(trials.thresholds[at]).toBeCloseTo(threshold, 6);
    }
  });
});
