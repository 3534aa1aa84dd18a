import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cachedHubFile } from '../../../src/node/hub-cache.js';
import { openRecogniser } from '../../../src/node/index.js';
import { DEFAULT_SEGMENTER } from '../../../src/speakers/detectors/segmenter.js';
import { DEFAULT_ENCODER } from '../../../src/speakers/recogniser/network-recogniser.js';
import { shared } from '../../support/needs.js';
import type { App } from './driver.js';

export function modelCases(app: App) {
  test('a model that fails to load says so, and nobody is lost whether it loads or not', async () => {
    const { page } = app;
    await app.add('Ann', 'ann1.wav');
    await app.give('model', 'notes.txt');
    expect(await app.texts('#model .error')).toEqual([
      expect.stringMatching(/^notes\.txt could not be loaded/),
    ]);
    await page.click('[value=neural]');
    await page.getByText(/The neural model could not be loaded.*403/).waitFor();
    expect([await app.texts('#model .working'), await page.inputValue('#model :checked')]).toEqual([
      [''],
      'starter',
    ]);
    await app.give('check', 'ann2.wav');
    expect(await app.verdict()).toBe('That is Ann');

    writeFileSync(app.at('own.safetensors'), app.files.get('starter.safetensors'));
    await app.give('model', 'own.safetensors');
    expect([await page.inputValue('#model :checked'), await app.people(), await app.verdict()]).toEqual([
      'own',
      ['Ann: 1 recording'],
      'That is Ann',
    ]);
    await page.click('[value=starter]');
    await app.settled();

    await page.route('**/starter.safetensors', (route) => route.fulfill({ status: 404 }));
    await page.reload();
    await page.waitForSelector('#model:has(.error):not(:has(progress))');
    expect(await page.innerText('#model')).not.toMatch(/Loading/);
    await page.unrouteAll();
  });
}

/** The test encoder is another export of the default one, so the page must expect its size and checksum. */
function pinEncoder(files: Map<string, Uint8Array>, encoder: Buffer) {
  const sha256 = createHash('sha256').update(encoder).digest('hex');
  for (const [name, bytes] of files) {
    if (!name.endsWith('.js')) continue;
    const script = Buffer.from(bytes).toString().replace(DEFAULT_ENCODER.sha256, sha256);
    files.set(name, Buffer.from(script.replace(`${DEFAULT_ENCODER.size}`, `${encoder.length}`)));
  }
}

export function neuralCases(app: App) {
  test("it shows the download, keeps everyone, and gives Node's score and threshold within 0.001", async () => {
    const { page } = app;
    const path = shared('models', 'campplus.onnx');
    const [encoder, segmenter] = [readFileSync(path), await cachedHubFile(DEFAULT_SEGMENTER, {})];
    pinEncoder(app.files, encoder);
    await app.reload();
    for (const take of [1, 2])
      writeFileSync(
        app.at(`real${take}.flac`),
        readFileSync(shared('data', 'an4', 'audio', 'ffmm', `cen${take}-ffmm-b.flac`)),
      );
    let [finish, downloads] = [undefined, 0];
    app.answerHub = ({ url }, response) => {
      if (url.includes(DEFAULT_SEGMENTER.revision)) return response.end(segmenter);
      downloads++;
      response.write(encoder.subarray(0, 0.405 * encoder.length));
      finish = () => response.end(encoder.subarray(0.405 * encoder.length));
    };

    await app.add('Ann', 'real1.flac');
    await app.give('check', 'real2.flac');
    const byStarter = await app.numbers();
    await page.click('[value=neural]');
    await page.getByText('Downloading 28.3 MB… 40%').waitFor();
    finish();
    await app.settled();
    await app.reload();
    await app.give('check', 'real2.flac');
    expect([await app.verdict(), await page.inputValue('#model :checked'), downloads]).toEqual([
      'That is Ann',
      'neural',
      1,
    ]);

    const inNode = await openRecogniser(path, { threads: 0 });
    const expected = await inNode.verify(
      await inNode.enroll('Ann', [app.at('real1.flac')]),
      app.at('real2.flac'),
    );
    await inNode.close();
    const [score, threshold] = await app.numbers();
    expect(Math.abs(score - expected.score)).toBeLessThan(0.001);
    expect(Math.abs(threshold - expected.threshold)).toBeLessThan(0.001);

    await app.give('timeline', 'real2.flac');
    expect(await app.texts('.lane b')).toEqual(['Ann']);
    await page.click('[value=starter]');
    await app.settled();
    expect([await app.people(), await app.numbers()]).toEqual([['Ann: 1 recording'], byStarter]);
  });
}
