import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { joined, mono, say } from '../speakers/voices.js';
import { describeWith } from '../support/needs.js';
import { CHECKOUT } from '../support/programs.js';
import { launchChromium, watchedPage } from './chromium.js';

const settings = {
  bundle: true,
  format: 'esm',
  outdir: 'out',
  write: false,
  absWorkingDir: CHECKOUT,
} as const;

test('the default worker needs no second chunk, which Vite 7 and earlier would refuse', async () => {
  const entry = 'dist/speakers/workers/sonorant-worker.js';
  const { inputs } = (await build({ ...settings, entryPoints: [entry], metafile: true })).metafile;
  const importsOf = (path, kind) => inputs[path].imports.filter((one) => one.kind === kind && !one.external);
  const eager = new Set([entry]);
  for (const path of eager) for (const one of importsOf(path, 'import-statement')) eager.add(one.path);
  const lazy = [...eager].flatMap((path) => importsOf(path, 'dynamic-import').map((one) => one.path));
  expect(lazy.length).toBeGreaterThan(2);
  expect(
    lazy.filter((path) => !eager.has(path)),
    `Import these in ${entry}`,
  ).toEqual([]);
});

describeWith(['chromium'], 'workers in Chromium', () => {
  const talk = mono(joined(...[0, 0, 1, 1].map((voice, take) => say(voice, take).channels[0])));
  const files = new Map([
    ['', '<!doctype html><link rel="icon" href="data:,">'],
    ['model', readFileSync(join(CHECKOUT, 'models', 'starter.safetensors'))],
    ...Object.entries({ a: say(0, 0), b: say(0, 1), talk }).map(([name, audio]) => [
      name,
      sonorant.encodeWav(audio),
    ]),
  ]);
  const server = createServer(({ url }, response) => {
    const name = url.slice(1);
    response.writeHead(files.has(name) ? 200 : 404, {
      'Content-Type': extname(name) ? 'text/javascript' : 'text/html',
    });
    response.end(files.get(name));
  });
  let browser, expected, events;

  beforeAll(async () => {
    const entryPoints = { app: 'sonorant/speakers', 'sonorant-worker': 'sonorant/worker' };
    const { outputFiles } = await build({ ...settings, entryPoints, splitting: true });
    for (const { path, contents } of outputFiles) files.set(basename(path), contents);
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    browser = await launchChromium();
    const inNode = await sonorant.openRecogniser('starter', { threads: 0 });
    const { score } = await inNode.compare(files.get('a'), files.get('b'));
    const { turns } = await inNode.diarize(files.get('talk'), { count: 2 });
    const samples = (await sonorant.readAudio(files.get('b'))).channels[0];
    files.set('samples', Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength));
    const live = inNode.listen([await inNode.enroll('ann', [files.get('a')])], { sampleRate: 16000 });
    events = [...(await live.push(samples)), ...(await live.finish())];
    expected = {
      score: expect.closeTo(score, 1),
      speakers: turns.map(({ speaker }) => speaker),
      error: ['bad-file', 'empty.wav', true],
    };
  });
  afterAll(() => (server.close(), browser?.close()));

  /** The page counts its own uses of WebAssembly, without which it can compute nothing. */
  const WORK = `(async () => {
    let instances = 0;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct: (Type, args) => (instances++, new Type(...args)) });
    const { openRecogniser } = await import('/app.js');
    const [model, a, b, talk] = await Promise.all(['model', 'a', 'b', 'talk'].map(async (name) => (await fetch(name)).blob()));
    const recogniser = await openRecogniser(await model.arrayBuffer());
    const { score } = await recogniser.verify(await recogniser.enroll('ann', [a]), b);
    const { turns } = await recogniser.diarize(talk, { count: 2 });
    const { code, where, remedy } = await recogniser.embed(new File([], 'empty.wav')).catch((error) => error);
    const refused = await openRecogniser(recogniser.model, { worker: () => new Worker('absent.js') }).catch((error) => error.reason);
    await recogniser.close();
    return { instances, refused, score, speakers: turns.map(({ speaker }) => speaker), error: [code, where, !!remedy] };
  })()`;

  async function inPage() {
    const { page, complaints } = await watchedPage(browser);
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return {
      found: await page.evaluate(WORK),
      said: complaints.filter((line) => line.startsWith('sonorant')),
    };
  }

  test("give Node's answers, and the page computes nothing", async () => {
    expect(await inPage()).toEqual({ found: { ...expected, instances: 0, refused: 'no-worker' }, said: [] });
  });

  test('score a live stream as Node does', async () => {
    const { page } = await watchedPage(browser);
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const found = await page.evaluate(`(async () => {
      const { openRecogniser } = await import('/app.js');
      const [model, a, samples] = await Promise.all(['model', 'a', 'samples'].map(async (name) => (await fetch(name)).arrayBuffer()));
      const recogniser = await openRecogniser(model);
      const live = recogniser.listen([await recogniser.enroll('ann', [a])], { sampleRate: 16000 });
      const pushes = [];
      for (let at = 0; at < samples.byteLength; at += 512) pushes.push(live.push(new Float32Array(samples.slice(at, at + 512))));
      return (await Promise.all([...pushes, live.finish()])).flat();
    })()`);
    expect(events.map(({ type }) => type)).toContain('scores');
    expect(found).toMatchObject(
      events.map(({ type, time, ranking }) => ({
        type,
        time,
        ...(ranking && { ranking: [{ score: expect.closeTo(ranking[0].score, 1) }] }),
      })),
    );
  });

  test('without their script, the page says so and does the work', async () => {
    files.delete('sonorant-worker.js');
    const { found, said } = await inPage();
    expect(found).toMatchObject({ ...expected, instances: 1 });
    expect(said).toEqual([expect.stringMatching(/calling thread.*sonorant\/worker/)]);
  });
});
