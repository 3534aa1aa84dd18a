import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { describeWith, shared } from '../support/needs.js';
import { CHECKOUT } from '../support/programs.js';
import { launchChromium, watchedPage } from './chromium.js';

const PAGE_SCRIPT = `
  import * as runtime from 'onnxruntime-web/wasm';
  import { openRecogniser } from 'sonorant/speakers';
  export async function compare() {
    const [encoder, first, second] = await Promise.all(['encoder', 'first', 'second'].map(async (url) => (await fetch(url)).blob()));
    const recogniser = await openRecogniser(await encoder.arrayBuffer(), { runtime });
    return recogniser.compare(first, second);
  }`;

describeWith(['chromium', 'shared'], 'the neural encoder in Chromium', () => {
  test("gives Node's score and threshold within 0.001", async () => {
    const paths = {
      encoder: shared('models', 'campplus.onnx'),
      first: shared('data', 'an4', 'audio', 'ffmm', 'cen1-ffmm-b.flac'),
      second: shared('data', 'an4', 'audio', 'ffmm', 'cen2-ffmm-b.flac'),
      'ort-wasm-simd-threaded.wasm': join(
        CHECKOUT,
        'node_modules',
        'onnxruntime-web',
        'dist',
        'ort-wasm-simd-threaded.wasm',
      ),
    };
    const settings = { bundle: true, format: 'esm', splitting: true, outdir: 'out', write: false } as const;
    const { outputFiles } = await build({
      stdin: { contents: PAGE_SCRIPT, resolveDir: CHECKOUT },
      ...settings,
    });
    const scripts = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
    const server = createServer(({ url }, response) => {
      const name = url.slice(1);
      response.setHeader(
        'Content-Type',
        scripts.has(name) ? 'text/javascript' : name in paths ? 'application/wasm' : 'text/html',
      );
      response.end(
        scripts.get(name) ??
          (name in paths ? readFileSync(paths[name]) : '<!doctype html><link rel="icon" href="data:,">'),
      );
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const browser = await launchChromium();
    try {
      const { page } = await watchedPage(browser);
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      const found = await page.evaluate("import('/stdin.js').then(({ compare }) => compare())");
      const { score, threshold } = await (
        await sonorant.openRecogniser(paths.encoder)
      ).compare(paths.first, paths.second);
      expect(found.decision).toBe('accept');
      expect(Math.abs(found.score - score)).toBeLessThan(0.001);
      expect(Math.abs(found.threshold - threshold)).toBeLessThan(0.001);
    } finally {
      await browser.close();
      server.close();
    }
  });
});
