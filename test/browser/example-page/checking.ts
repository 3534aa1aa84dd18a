import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encodeWav, openRecogniser, readAudio } from '../../../src/node/index.js';
import type { App } from './driver.js';

export function checkingCases(app: App) {
  test('a verdict is only ever that of the latest file', async () => {
    const { page } = app;
    await app.add('Ann', 'ann1.wav');
    await app.add('Bob', 'bob1.wav');
    await app.give('check', 'ann2.wav');
    expect(await app.verdict()).toBe('That is Ann');
    await app.give('check', 'silence.wav');
    expect([await app.verdict(), await app.texts('#check .error')]).toEqual([
      undefined,
      [expect.stringMatching(/no speech/)],
    ]);

    await app.hold('ann2.wav', () => app.choose('check', 'ann2.wav'));
    await app.give('check', 'bob2.wav');
    await app.release();
    await page.selectOption('#question', { label: 'Is it Ann?' });
    await app.settled();
    expect([await app.verdict(), await app.texts('.heard span')]).toEqual([
      'No, that is not Ann',
      [expect.stringMatching(/^bob2/)],
    ]);

    await app.hold('two-hours.mp3', () => app.choose('check', 'two-hours.mp3'));
    expect([await app.verdict(), await app.texts('#check .working > span')]).toEqual([
      undefined,
      ['Reading two-hours.mp3…'],
    ]);
    await page.selectOption('#question', '');
    await app.release();
    await app.settled();
    expect([await app.verdict(), await app.texts('#check .warning')]).toEqual([
      'That is Bob',
      ['Only the first minute of two-hours.mp3 was used.'],
    ]);
  });

  test("a near miss is put in words, and its numbers, which are Node's, differ", async () => {
    const recogniser = await openRecogniser('starter', { threads: 0 });
    const speakers = [];
    for (const name of ['Ann', 'Bob']) {
      const file = `${name.toLowerCase()}1.wav`;
      speakers.push(await recogniser.enroll(name, [app.at(file)]));
      await app.add(name, file);
    }
    const [[own], [other]] = await Promise.all(
      ['ann2.wav', 'bob2.wav'].map(async (name) => (await readAudio(app.at(name))).channels),
    );
    // Ever more of another voice is mixed in, until the score is only just under the threshold.
    let [low, high, miss] = [0, 1, undefined];
    for (let step = 0; step < 20 && !(miss?.threshold - miss?.score < 0.004); step++) {
      const share = (low + high) / 2;
      const mixed = own.map((sample, i) => (1 - share) * sample + share * (other[i] ?? 0));
      const wav = encodeWav({ sampleRate: 16000, channels: [mixed] }, { encoding: 'float32' });
      const found = await recogniser.verify(speakers[0], wav, { others: speakers });
      if (found.threshold - found.score < 0.001) low = share;
      else [high, miss] = [share, { ...found, wav }];
    }
    writeFileSync(app.at('near.wav'), miss.wav);
    await app.page.selectOption('#question', { label: 'Is it Ann?' });
    await app.give('check', 'near.wav');

    const shown = await app.page.innerText('#result');
    expect(shown).toMatch(/^Not sure\. It may be Ann\s+It falls just short of a match.*Just short/s);
    expect(shown).not.toMatch(/threshold|likelihood|score/i);
    const [score, threshold] = await app.numbers();
    expect(threshold - score).toBeLessThan(0.01);
    expect(Math.abs(score - miss.score) + Math.abs(threshold - miss.threshold)).toBeLessThan(0.01);
    const [scoreText, thresholdText] = (await app.texts('#result data')).map((text) =>
      Number(text.replace('−', '-')),
    );
    expect(scoreText).toBeLessThan(thresholdText);
  });
}
