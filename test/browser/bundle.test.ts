import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { describeWith } from '../support/needs.js';
import { CHECKOUT } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';
import { launchChromium, watchedPage } from './chromium.js';

const MOST_GZIPPED_BYTES = 150_000;

/** With no setting that helps the package along: no externals, aliases, defines or loaders. */
function bundle(contents: string) {
  const output = { format: 'esm', splitting: true, minify: true, outdir: 'out', write: false } as const;
  return build({ stdin: { contents, resolveDir: CHECKOUT }, bundle: true, metafile: true, ...output });
}

const SUBJECTS = readdirSync(join(CHECKOUT, 'src', 'entries')).map((name) => basename(name, '.ts'));

test.each([
  ['sonorant', 'index'],
  ...SUBJECTS.map((subject) => [`sonorant/${subject}`, `entries/${subject}`]),
])('all of %s bundles, and reaches no optional or native package', async (entry, source) => {
  const { warnings, metafile } = await bundle(`export * from '${entry}'`);
  const names = Object.keys(await import(/* @vite-ignore */ `../../src/${source}.ts`));
  expect(metafile.outputs['out/stdin.js'].exports.toSorted()).toEqual(names.sort());
  expect(warnings).toEqual([]);
  expect(
    Object.keys(metafile.inputs).filter((path) =>
      /h5wasm|onnxruntime|resvg|bullmq|piscina|^dist\/node/.test(path),
    ),
  ).toEqual([]);
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  expect(imports.filter(({ external }) => external)).toEqual([]);
});

/** The same function runs in Node and in the page. */
async function trial({ loadRecogniser, readAudio, enroll, verify }, { model, enrollment, tests }) {
  const recogniser = loadRecogniser(model);
  const speaker = enroll(recogniser, 'ann', [await readAudio(enrollment)]);
  const scores: number[] = [];
  for (const bytes of tests) scores.push(verify(recogniser, speaker, await readAudio(bytes)).score);
  return scores;
}

const speak = (speaker: number, take: number, sampleRate: number) =>
  sonorant.encodeWav(
    sonorant.synthesiseSpeech({
      speaker,
      take,
      sampleRate,
      words: sonorant.SYNTHETIC_WORDS.slice(take, take + 8),
    }).audio,
  );

let browser;
afterAll(() => browser?.close());

/** Serves a bundle of these exports, and gives `use` the page and a list of the scripts that it has loaded. */
async function withExports(names: string, use) {
  const { outputFiles } = await bundle(`export ${names} from 'sonorant'`);
  const scripts = new Map(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]));
  const loaded: Uint8Array[] = [];
  const server = createServer(({ url }, response) => {
    const script = scripts.get(url as string);
    if (script) loaded.push(script);
    response.setHeader('Content-Type', script ? 'text/javascript' : 'text/html');
    response.end(script ?? '<!doctype html><link rel="icon" href="data:,">');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(0)));
  try {
    const { page, complaints } = await watchedPage((browser ??= await launchChromium()));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    expect(await page.evaluate('[crossOriginIsolated, typeof SharedArrayBuffer]')).toEqual([
      false,
      'undefined',
    ]);
    const library = await page.evaluateHandle("import('/stdin.js')");
    await use(library, loaded);
    expect(complaints).toEqual([]);
  } finally {
    server.close();
  }
}

describeWith(['chromium'], 'in Chromium', () => {
  let files;
  beforeAll(() => {
    files = {
      model: new Uint8Array(readFileSync(join(CHECKOUT, 'models', 'starter.safetensors'))),
      enrollment: speak(0, 0, 16000),
      tests: [speak(0, 1, 16000), speak(0, 2, 44100), speak(1, 3, 48000), speak(2, 4, 8000)],
    };
  });

  test("scores are within 0.01 of Node's, and WAV to decision loads under 150 KB gzipped", async () => {
    const expected = await trial(sonorant, files);
    expect(new Set(expected.map((score) => score.toFixed(1))).size).toBeGreaterThan(2);
    await withExports('{ loadRecogniser, readAudio, enroll, verify }', async (library, loaded) => {
      // Base64, because Playwright takes long over large typed arrays.
      const { model, ...audio } = files;
      const given = await library.evaluateHandle(
        (_, [model, audio]) => ({
          ...audio,
          model: Uint8Array.from(atob(model), (char) => char.charCodeAt(0)),
        }),
        [Buffer.from(model).toString('base64'), audio],
      );
      const scores = await library.evaluate(trial, given);
      expected.forEach((score, i) => expect(Math.abs(scores[i] - score)).toBeLessThan(0.01));
      const bytes = loaded.reduce((total, script) => total + gzipSync(script).length, 0);
      expect(bytes).toBeGreaterThan(
        gzipSync(readFileSync(join(CHECKOUT, 'kernels', 'sonorant.wasm'))).length,
      );
      expect(bytes).toBeLessThan(MOST_GZIPPED_BYTES);
    });
  });

  test('it aligns, trains and batches with no shared memory, and says when a call needs Node', async () => {
    async function work(library, wavs) {
      const frames = [];
      for (const wav of wavs) {
        const audio = library.resample(await library.readAudio(wav), 16000);
        frames.push(library.computeFeatures(audio, library.featureSettings('kaldi-mfcc')).features);
      }
      const { model: ubm } = await library.trainGmm(frames[0], { components: 2, iterations: 3 });
      const statistics = library.computeStatistics(ubm, frames);
      const { model } = await library.trainIvector(statistics, { ubm, rank: 2, iterations: 2 });
      const batch = await library.batchItems(library.arrayItems({ y: [4, 5, 6] }), { size: 3 }).get(0, 0);
      const { data } = library.extractIvectors(model, statistics);
      return [library.dtw(frames[0], frames[1]).normalisedCost, ...data, ...batch.arrays.y.data];
    }
    const expected = await work(sonorant, files.tests);
    await withExports('*', async (library) => {
      const values = await library.evaluate(work, files.tests);
      expected.forEach((value, i) => expect(values[i]).toBeCloseTo(value, 2));
      expect(await library.evaluate(({ kernelVariant }) => kernelVariant())).toBe('wasm');
      await expect(library.evaluate(({ readAudio }) => readAudio('a.wav'))).rejects.toThrow(/needs Node/);
    });
  });
});

describeWith(['chromium', 'ffmpeg'], 'compressed audio in Chromium', () => {
  test('decodes as in Node', async () => {
    const folder = scratchFolder();
    const names = ['a.flac', 'a.mp3', 'a.ogg', 'a.opus'];
    writeFileSync(join(folder, 'a.wav'), speak(0, 0, 16000));
    execFileSync('ffmpeg', ['-v', 'error', '-i', 'a.wav', ...names], { cwd: folder });
    async function excerpt({ readAudio }, bytes) {
      const [samples] = (await readAudio(bytes)).channels;
      return [samples.length, ...samples.subarray(8000, 9000)];
    }
    await withExports('{ readAudio }', async (library) => {
      for (const name of names) {
        const bytes = new Uint8Array(readFileSync(join(folder, name)));
        expect(await library.evaluate(excerpt, bytes), name).toEqual(await excerpt(sonorant, bytes));
      }
    });
  });
});
