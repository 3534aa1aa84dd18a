// Serves the example page beside a mock of the hub, and opens it at a phone's width.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { speak } from '../../../examples/browser/audio/sample-voices.js';
import { bundleSite, siteServer } from '../../../examples/browser/site.js';
import { encodeWav, resample } from '../../../src/node/index.js';
import { scratchFolder } from '../../support/scratch.js';
import { launchChromium, watchedPage } from '../chromium.js';

const VOICES = {
  ann: { speaker: 18, speed: 1.15 },
  bob: { speaker: 21, speed: 1 },
  cy: { speaker: 22, speed: 1.08 },
};
const WIDTH = 360;

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs in the page. `hold(name)` delays the decoding of that file until `release()`, and `hurry` repeats the microphone's blocks. */
function installControls() {
  const { postMessage } = Worker.prototype;
  let heldName;
  globalThis.held = [];
  globalThis.hold = (name) => (heldName = name);
  globalThis.release = () => {
    heldName = undefined;
    for (const send of globalThis.held.splice(0)) send();
  };
  Worker.prototype.postMessage = function (...message) {
    const send = () => postMessage.apply(this, message);
    if (heldName && message[0].argumentList?.[0].value?.name === heldName) globalThis.held.push(send);
    else send();
  };
  const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage');
  Object.defineProperty(MessagePort.prototype, 'onmessage', {
    set(receive) {
      set.call(
        this,
        receive && ((event) => Array.from({ length: globalThis.hurry ?? 1 }, () => receive(event))),
      );
    },
  });
}

function writeRecordings(at: (name: string) => string) {
  const say = (voice, take: number, words = 8) => speak({ name: '', lines: [{ voice, take, words }] });
  for (const [name, voice] of Object.entries(VOICES))
    for (const take of [1, 2]) writeFileSync(at(`${name}${take}.wav`), encodeWav(say(voice, take)));
  writeFileSync(at('ann3.wav'), encodeWav(resample(say(VOICES.ann, 3), 44100)));
  const [speech] = resample(say(VOICES.ann, 4, 10), 48000).channels;
  const withPause = new Float32Array(speech.length + 3 * 48000);
  withPause.set(speech);
  writeFileSync(at('microphone.wav'), encodeWav({ sampleRate: 48000, channels: [withPause] }));
  writeFileSync(at('silence.wav'), encodeWav({ sampleRate: 16000, channels: [new Float32Array(16000)] }));
  writeFileSync(at('notes.txt'), 'Not audio.');
  // With no header, MP3 files can be joined end to end.
  const mp3 = ['-b:a', '32k', '-write_xing', '0', '-id3v2_version', '0', at('bob.mp3')];
  execFileSync('ffmpeg', ['-v', 'error', '-i', at('bob2.wav'), ...mp3, at('bob.m4a')]);
  const part = readFileSync(at('bob.mp3'));
  writeFileSync(at('two-hours.mp3'), Buffer.concat(Array(Math.ceil((7200 * 4000) / part.length)).fill(part)));
}

export function examplePage() {
  const folder = scratchFolder();
  const hub = createServer((request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*');
    app.answerHub(request, response);
  });
  let browser, site, watched, endpoint;

  const app = {
    page: undefined as Page,
    /** What the server hands out, by name. */
    files: undefined as Map<string, Uint8Array>,
    origin: '',
    answerHub: undefined,
    at: (name: string) => join(folder, name),
    /** Waits until nothing is at work. */
    async settled() {
      await app.page.waitForSelector('main:has(:checked[type=radio]):not(:has(progress))');
    },
    choose: (card: string, ...names: string[]) =>
      app.page.setInputFiles(`#${card} [type=file]`, names.map(app.at)),
    async give(card: string, ...names: string[]) {
      await app.choose(card, ...names);
      await app.settled();
    },
    async add(name: string, ...names: string[]) {
      await app.page.fill('#name', name);
      await app.give('people', ...names);
    },
    async hold(name: string, start: () => Promise<unknown>) {
      await app.page.evaluate((name) => globalThis.hold(name), name);
      await start();
      await app.page.waitForFunction(() => globalThis.held.length > 0);
    },
    release: () => app.page.evaluate(() => globalThis.release()),
    button: (name: string, card = 'body') =>
      app.page.locator(card).getByRole('button', { name, exact: true }),
    texts: (selector: string) => app.page.locator(selector).allTextContents(),
    /** Such as `Ann: 2 recordings`. */
    async people() {
      const [names, details] = [await app.texts('.person b'), await app.texts('.opener')];
      return names.map((name, i) => `${name}: ${details[i].split(',')[0]}`);
    },
    verdict: async () => (await app.texts('#result h3'))[0],
    /** The best score and its threshold. */
    numbers: () => app.page.$$eval('#result data', (all) => all.map(({ value }) => Number(value))),
    async eraseEveryone() {
      await app.page.click('.kept button');
      await app.page.click('dialog .danger');
      await app.page.waitForSelector('.empty');
    },
    async reload() {
      await app.page.reload();
      await app.settled();
    },
  };

  beforeAll(async () => {
    writeRecordings(app.at);
    endpoint = await listening(hub);
    app.files = await bundleSite({ endpoint });
    app.origin = await listening((site = siteServer(app.files, { endpoint })));
    browser = await launchChromium(
      '--use-fake-ui-for-media-stream',
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${app.at('microphone.wav')}`,
      '--disable-gpu',
    );
  });
  afterAll(async () => {
    await browser?.close();
    site?.close();
    hub.close();
  });

  // Loading costs more than most tests, so they share a page until one fails.
  beforeEach(async () => {
    app.answerHub = (_, response) => response.writeHead(403).end();
    if (app.page && !app.page.isClosed()) return;
    watched = await watchedPage(browser, WIDTH);
    app.page = watched.page;
    await app.page.emulateMedia({ reducedMotion: 'reduce' });
    await app.page.addInitScript(installControls);
    await app.page.goto(app.origin);
    await app.settled();
  });
  afterEach(async ({ task }) => {
    if (task.result.state === 'fail') return app.page.close();
    const width = await app.page.evaluate(() => document.documentElement.scrollWidth);
    if (await app.button('Erase everyone').count()) await app.eraseEveryone();
    expect(width).toBe(WIDTH);
    expect(watched.complaints.splice(0).filter((text) => !text.includes('status of 40'))).toEqual([]);
    const allowed = [app.origin, endpoint, 'blob:'].map((start) => `GET ${start}`);
    expect(watched.requests.filter((request) => !allowed.some((start) => request.startsWith(start)))).toEqual(
      [],
    );
  });
  return app;
}

export type App = ReturnType<typeof examplePage>;
