import { expect, test } from 'vitest';
import type { App } from './driver.js';

export function conversationCases(app: App) {
  test('with only the samples, it names a voice and a conversation, and plays the turn that is clicked', async () => {
    const { page } = app;
    for (const verdict of ['That is Low robot', 'Nobody the page knows']) {
      await app.button('Try a sample', '#check').click();
      await app.settled();
      expect(await app.verdict()).toBe(verdict);
    }
    await app.button('Try a sample', '#timeline').click();
    await app.settled();
    const labels = await page.$$eval('.turn', (turns) => turns.map(({ ariaLabel }) => ariaLabel));
    const names = labels.map((label) => label.split(' ')[0]).filter((name, i, all) => name !== all[i - 1]);
    expect(names).toEqual(['Low', 'High', 'Middle', 'Low', 'Middle', 'High']);

    const overflow = () => page.$eval('.scroller', (box) => box.scrollWidth / box.clientWidth);
    expect(await overflow()).toBe(1);
    await app.button('Zoom in').click();
    expect(await overflow()).toBeCloseTo(3, 1);

    await page.evaluate(() => {
      const { createObjectURL } = URL;
      URL.createObjectURL = (blob) => createObjectURL((globalThis.playedBlob = blob));
      const { play } = HTMLMediaElement.prototype;
      HTMLMediaElement.prototype.play = function () {
        return play.call((globalThis.played = this));
      };
    });
    await page.locator('.turn').first().focus();
    await page.keyboard.press('ArrowRight');
    await page.click('.turn:focus');
    await page.waitForFunction(() => globalThis.played?.currentTime > 0.2);
    expect(await page.locator('.turn[aria-pressed=true]').getAttribute('aria-label')).toBe(labels[1]);
    const [turn, playhead] = await Promise.all(
      ['.turn[aria-pressed=true]', '.playhead'].map((one) => page.locator(one).boundingBox()),
    );
    expect([playhead.x > turn.x, playhead.x < turn.x + turn.width]).toEqual([true, true]);
    await page.keyboard.press('Enter');
    expect(await page.evaluate(() => globalThis.played.paused)).toBe(true);

    // What was played, given back to the page, is that turn's voice.
    await page.$eval('#check [type=file]', (input) => {
      const chosen = new DataTransfer();
      chosen.items.add(new File([globalThis.playedBlob], 'turn.wav'));
      input.files = chosen.files;
      input.dispatchEvent(new Event('change'));
    });
    await app.settled();
    expect(await app.verdict()).toBe('That is High robot');

    // Robots would make a poor measure of what a real stranger scores.
    await app.add('Cy', 'cy1.wav');
    expect(await app.texts('.bars li > :first-child')).toEqual(['Cy']);
  });

  test('the live view names whoever is at the microphone, while two hours are diarised and cancelled', async () => {
    const { page } = app;
    await app.add('Ann', 'ann1.wav', 'ann2.wav');
    await app.add('Bob', 'bob1.wav');
    await app.button('Listen').click();
    await page.locator('.now', { hasText: /^AAnn spoke last$/ }).waitFor();
    const [ann, bob] = await page.$$eval('#live .bar', (bars) =>
      bars.map(({ style }) => parseFloat(style.getPropertyValue('--filled'))),
    );
    expect([ann > 50, bob < 50]).toEqual([true, true]);
    await app.choose('timeline', 'two-hours.mp3');
    await page.getByText('Reading recordings…').waitFor();
    await app.button('Stop', '#live').click();
    await app.button('Listen').waitFor();
    expect(await app.texts('.chip b')).toEqual(['Ann']);
    await app.button('Cancel', '#timeline').click();
    await app.give('check', 'bob2.wav');
    expect([await app.verdict(), await app.texts('#timeline :is(h3, .error)')]).toEqual(['That is Bob', []]);
  });
}
