import { expect, test } from 'vitest';
import type { App } from './driver.js';

const MARKUP = '<img src=x>';

export function peopleCases(app: App) {
  test('a recording goes to the name that was there when it was chosen, which stays, in any case', async () => {
    const { page } = app;
    await app.give('people', 'ann1.wav');
    expect([await app.people(), await app.texts('#name-hint')]).toEqual([[], ['Type a name first.']]);

    await page.fill('#name', 'Ann');
    await app.hold('ann1.wav', () => app.choose('people', 'ann1.wav'));
    await page.fill('#name', MARKUP);
    await app.choose('people', 'bob1.wav');
    await app.release();
    await app.settled();
    expect(await app.people()).toEqual(['Ann: 1 recording', `${MARKUP}: 1 recording`]);
    expect(await page.locator('img').count()).toBe(0);

    await app.give('people', 'bob2.wav');
    await page.fill('#name', ' ann ');
    expect(await page.textContent('#name-hint')).toMatch(/^Ann is here already, so this adds to them/);
    await app.give('people', 'ann2.wav');
    expect(await app.people()).toEqual(['Ann: 2 recordings', `${MARKUP}: 2 recordings`]);
    expect(await app.texts('#people .done')).toEqual(['Added 1 recording to Ann.']);
  });

  test('a bad file costs only itself, and each is named', async () => {
    await app.add('Cy', 'notes.txt', 'cy1.wav', 'silence.wav', 'cy2.wav', 'cy1.wav');
    expect(await app.people()).toEqual(['Cy: 2 recordings']);
    expect(await app.texts('#people :is(.error, .done)')).toEqual([
      expect.stringMatching(/^Not added\. notes\.txt: The file holds text/),
      expect.stringMatching(/^Not added\. silence\.wav: .*no speech/),
      'Not added. cy1.wav: Cy has this recording already.',
      'Added 2 of 5 recordings to Cy.',
    ]);
    // The browser decodes AAC.
    await app.add('Bob', 'bob.m4a');
    expect(await app.people()).toEqual(['Cy: 2 recordings', 'Bob: 1 recording']);
  });

  test('people are renamed, lose one recording or go one at a time, and a reload keeps each change', async () => {
    const { page } = app;
    for (const name of ['bob', 'cy']) await app.add(name, `${name}1.wav`);
    await app.add('ann', 'ann1.wav');
    await app.give('check', 'ann3.wav');
    const [fromOne] = await app.numbers();
    await app.give('people', 'ann2.wav');
    expect((await app.numbers())[0]).not.toBe(fromOne);

    // By keyboard alone.
    await app.button('Rename ann').press('Enter');
    await page.keyboard.type('BOB\n');
    await page.getByText('bob is here already. Choose another name.').waitFor();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('Anna\n');
    await page.waitForSelector('[aria-label="Rename Anna"]:focus');
    await page.locator('.opener').last().click();
    await app.button('Remove ann2.wav from Anna').click();
    await app.button('Remove', 'dialog').click();
    await page.getByText('Removed ann2.wav from Anna.').waitFor();
    await app.settled();
    expect((await app.texts('.bars li > :first-child'))[0]).toBe('Anna');
    expect((await app.numbers())[0]).toBeCloseTo(fromOne, 4);

    await app.button('Remove bob').dblclick();
    await app.button('Remove', 'dialog').dblclick();
    await page.getByText('Removed bob.').waitFor();
    expect(await page.locator('dialog[open]').count()).toBe(0);
    await app.reload();
    expect(await app.people()).toEqual(['cy: 1 recording', 'Anna: 1 recording']);
    await app.give('check', 'ann3.wav');
    expect((await app.numbers())[0]).toBeCloseTo(fromOne, 4);

    await app.eraseEveryone();
    expect(await app.verdict()).toBeUndefined();
    const stored = await page.evaluate(async () => {
      const resultOf = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await resultOf(indexedDB.open('sonorant-example'));
      return resultOf(database.transaction('people').objectStore('people').count());
    });
    expect(stored).toBe(0);
  });

  test('the microphone is raw, shows its limit, and stops there', async () => {
    const { page } = app;
    await page.evaluate(() => {
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (constraints) => {
        const stream = await open(constraints);
        const [track] = stream.getAudioTracks();
        globalThis.microphone = { track, settings: track.getSettings() };
        return stream;
      };
    });
    await page.fill('#name', 'Ann');
    await app.button('Record', '#people').click();
    await page.getByText(/^0:0[2-9] of 1:00 at most$/).waitFor();
    const colours = await page.$eval('canvas', (canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
    expect(colours).toBeGreaterThan(100);
    await page.fill('#name', 'Someone else');
    await page.evaluate(() => (globalThis.hurry = 100));
    await page.getByText('Added 1 recording to Ann.').waitFor();
    expect(await app.texts('#people .warning')).toContain(
      'The recording stopped at its limit of one minute.',
    );
    await page.evaluate(() => (globalThis.hurry = 1));
    expect(await app.texts('.opener')).toEqual(['1 recording, 60 s']);
    expect(
      await page.evaluate(() => [globalThis.microphone.settings, globalThis.microphone.track.readyState]),
    ).toMatchObject([{ autoGainControl: false, noiseSuppression: false, echoCancellation: false }, 'ended']);
  });
}
