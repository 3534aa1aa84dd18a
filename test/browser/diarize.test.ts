import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { cachedHubFile } from '../../src/node/hub-cache.js';
import { diarize, encodeWav } from '../../src/node/index.js';
import { DEFAULT_SEGMENTER } from '../../src/speakers/detectors/segmenter.js';
import { ENCODER, inSequence, readerClips, speakersAt } from '../speakers/diarisation/conversation.js';
import { describeWith } from '../support/needs.js';
import { CHECKOUT } from '../support/programs.js';
import { launchChromium, watchedPage } from './chromium.js';

const PROGRAM = `
  import * as runtime from 'onnxruntime-web/wasm';
  import { diarize } from 'sonorant/speakers';
  const get = async (path) => (await fetch(path)).arrayBuffer();
  const call = new File([await get('/call.wav')], 'call.wav');
  export const { turns } = await diarize(call, { model: await get('/encoder'), detector: await get('/segmenter'), runtime });
`;
const WASM = 'ort-wasm-simd-threaded.wasm';

describeWith(['shared', 'chromium'], 'diarisation in Chromium', () => {
  test('gives the turns that Node gives', async () => {
    const [ann, bob] = await readerClips(2, 2);
    const { audio, middles } = inSequence([ann[0], bob[0], ann[1], bob[1]]);
    const wav = encodeWav(audio);
    const bundled = await build({
      stdin: { contents: PROGRAM, resolveDir: CHECKOUT },
      bundle: true,
      format: 'esm',
      write: false,
    });
    const served = {
      '/': ['text/html', '<!doctype html>'],
      '/page.js': ['text/javascript', bundled.outputFiles[0].contents],
      [`/${WASM}`]: [
        'application/wasm',
        readFileSync(join(CHECKOUT, 'node_modules', 'onnxruntime-web', 'dist', WASM)),
      ],
      '/call.wav': ['audio/wav', wav],
      '/encoder': ['application/octet-stream', readFileSync(ENCODER)],
      '/segmenter': ['application/octet-stream', await cachedHubFile(DEFAULT_SEGMENTER, {})],
    };
    const server = createServer(({ url }, response) => {
      const [type, body] = served[url as string] ?? ['text/plain'];
      response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const browser = await launchChromium();
    try {
      const { page } = await watchedPage(browser);
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      const turns = await page.evaluate(`import('/page.js').then(({ turns }) => turns)`);
      expect(speakersAt(turns, middles)).toEqual(['speaker1', 'speaker2', 'speaker1', 'speaker2']);
      const inNode = await diarize(wav, { model: ENCODER });
      const near = (seconds: number) => expect.closeTo(seconds, 1);
      expect(turns).toEqual(
        inNode.turns.map(({ speaker, start, end }) => ({
          recording: 'call',
          speaker,
          start: near(start),
          end: near(end),
        })),
      );
    } finally {
      await browser.close();
      server.close();
    }
  });
});
