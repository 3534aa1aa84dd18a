import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { describeWith } from '../support/needs.js';
import { attempt, CHECKOUT } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';
import { launchChromium, watchedPage } from './chromium.js';

const SERVE = join(CHECKOUT, 'examples', 'browser', 'serve.js');
const MARKUP = '<img src=x>';
const folder = scratchFolder();
const at = (name: string) => join(folder, name);

function writeSpeech(name: string, speaker: number, take: number, sampleRate = 16000) {
  const words = sonorant.SYNTHETIC_WORDS.slice(take, take + 10);
  writeFileSync(
    at(name),
    sonorant.encodeWav(sonorant.synthesiseSpeech({ speaker, take, words, sampleRate }).audio),
  );
}

test('the server refuses a file that is no model', async () => {
  const { failed, stderr } = await attempt(process.execPath, [SERVE, SERVE]);
  expect(failed).toBe(true);
  expect(stderr).toMatch(/^the model: .*\n$/);
});

describeWith(['chromium', 'ffmpeg'], 'the example page', () => {
  let server, origin, browser, page, requests, complaints, own;

  beforeAll(async () => {
    server = spawn(process.execPath, [SERVE, '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
    origin = /http:\S+/.exec(String(await once(server.stdout, 'data')))?.[0];
    writeSpeech('ann.wav', 100, 0);
    writeSpeech('ann-again.wav', 100, 1, 44100);
    writeSpeech('bob.wav', 101, 0);
    writeSpeech('microphone.wav', 100, 2, 48000);
    const manifest = sonorant.writeSyntheticCorpus(folder, {
      speakers: 20,
      utterances: 6,
      wordsPerUtterance: 3,
    });
    const choices = { model: 'gmm', components: 16, augment: false, cache: at('cache') } as const;
    own = (await sonorant.trainRecogniser(await sonorant.readCorpus(manifest), choices)).recogniser;
    sonorant.saveModel(at('own.safetensors'), own);
    browser = await launchChromium(
      '--use-fake-ui-for-media-stream',
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${at('microphone.wav')}`,
    );
  });
  afterAll(async () => {
    server?.kill();
    await browser?.close();
  });

  beforeEach(async () => {
    ({ page, requests, complaints } = await watchedPage(browser, 360));
    await page.goto(origin);
    await page.waitForSelector('#enroll:enabled');
  });
  afterEach(async () => {
    expect(complaints).toEqual([]);
    expect(requests.filter((request) => !request.startsWith(`GET ${origin}`))).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await page.close();
  });

  /** The sections that were waiting are enabled again when a step ends. */
  const settled = () => page.waitForSelector('main:has(#enroll:enabled):has(#model:enabled)');
  async function give(section: string, name: string) {
    await page.setInputFiles(`#${section} [type=file]`, at(name));
    await settled();
  }
  async function enrollFile(name: string, file: string) {
    await page.fill('#name', name);
    await give('enroll', file);
  }
  async function recordIn(section: string) {
    await page.click(`#${section} .record`);
    await page.locator('#source', { hasText: /Microphone, ([5-9]|\d\d)\./ }).waitFor();
    await page.click(`#${section} .record`);
    await settled();
  }
  const shownScore = async () => Number(await page.locator('#result data').first().getAttribute('value'));

  test("identifies and verifies from files, and gives Node's score with the user's own model", async () => {
    await enrollFile(MARKUP, 'ann.wav');
    await enrollFile('Bob', 'bob.wav');
    await give('test', 'ann.wav');
    expect(await page.textContent('#result h3')).toBe(`That is ${MARKUP}`);
    expect(await page.locator('img').count()).toBe(0);

    await page.selectOption('#question', MARKUP);
    expect(await page.textContent('#result h3')).toBe(`Yes, that is ${MARKUP}`);

    await give('model', 'own.safetensors');
    expect(await page.textContent('#model-name')).toContain('trained on 20 speakers');
    expect(await page.locator('#speakers li').count()).toBe(0);
    await enrollFile(MARKUP, 'ann.wav');
    await enrollFile('Bob', 'bob.wav');
    await page.selectOption('#question', MARKUP);
    await give('test', 'ann-again.wav');
    const ann = sonorant.enroll(own, 'ann', [await sonorant.readAudio(at('ann.wav'))]);
    const { score } = sonorant.verify(own, ann, await sonorant.readAudio(at('ann-again.wav')));
    expect(Math.abs((await shownScore()) - score)).toBeLessThan(0.01);

    await page.selectOption('#question', 'Bob');
    expect(await page.textContent('#result h3')).toBe('No, that is not Bob');
    await page.click('[aria-label="Remove Bob"]');
    expect(await page.locator('#question option').allTextContents()).toEqual([
      'Who is speaking?',
      `Is it ${MARKUP}?`,
    ]);
  });

  test('records raw audio, draws it, and knows the voice', async () => {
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
    await recordIn('enroll');
    expect(await page.evaluate('microphone.settings')).toMatchObject({
      autoGainControl: false,
      noiseSuppression: false,
      echoCancellation: false,
    });
    expect(await page.evaluate('microphone.track.readyState')).toBe('ended');
    const colours = await page.$eval('canvas', (canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
    expect(colours).toBeGreaterThan(100);

    await enrollFile('Bob', 'bob.wav');
    await recordIn('test');
    expect(await page.textContent('#result h3')).toBe('That is Ann');
  });

  test('explains bad files and stays usable, and leaves AAC to the browser', async () => {
    writeFileSync(at('notes.txt'), 'Not audio.');
    writeFileSync(
      at('silence.wav'),
      sonorant.encodeWav({ sampleRate: 16000, channels: [new Float32Array(16000)] }),
    );
    execFileSync('ffmpeg', ['-v', 'error', '-i', at('ann.wav'), at('ann.m4a')]);
    await give('enroll', 'notes.txt');
    expect(await page.textContent('#enroll .error')).toMatch(/^notes\.txt: The file holds text/);
    await give('enroll', 'silence.wav');
    expect(await page.textContent('#enroll .error')).toMatch(/^silence\.wav: .*no speech/);
    await give('model', 'ann.wav');
    expect(await page.locator('#model .error').count()).toBe(1);
    await give('enroll', 'ann.m4a');
    expect(await page.locator('#speakers b').allTextContents()).toEqual(['Speaker 1']);
  });
});
