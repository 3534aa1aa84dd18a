import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as onnx from 'onnxruntime-node';
import { expect, test } from 'vitest';
import * as library from '../../src/node/index.js';
import { readerClips, ENCODER } from '../speakers/diarisation/conversation.js';
import { tinyNetwork } from '../speakers/tiny-network.js';
import { cosine, mono, say } from '../speakers/voices.js';
import { sonorant } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { describeOnGpu } from './software-gpu.js';

// The adapter takes seconds over the least input, so each network runs on it once.
describeOnGpu(['shared'], 'networks on WebGPU', () => {
  test("CAM++'s embedding agrees with the CPU's", async () => {
    const [[clip]] = await readerClips(1, 1);
    async function embed(device) {
      const recogniser = await library.openRecogniser(ENCODER, { device, threads: 0 });
      return recogniser.embed(mono(clip.subarray(16_000, 20_000))).finally(() => recogniser.close());
    }
    const [expected, actual] = [await embed('cpu'), await embed('webgpu')];
    expect(cosine(actual, expected)).toBeGreaterThan(0.999);
    expect(actual).not.toEqual(expected);
  });

  test("diarising runs both networks there, and finds the CPU's turns", async () => {
    const [[clip]] = await readerClips(1, 1);
    const providers: unknown[] = [];
    function create(model, options) {
      // The others only ask whether the device is there.
      if (!options.extra) providers.push(options.executionProviders);
      return onnx.InferenceSession.create(model, options);
    }
    const runtime = { InferenceSession: { create }, Tensor: onnx.Tensor };
    const turnsOn = async (device) =>
      (await library.diarize(mono(clip.subarray(0, 32_000)), { model: tinyNetwork(), runtime, device }))
        .turns;
    const turns = await turnsOn('webgpu');
    expect(providers).toEqual([['webgpu'], ['webgpu']]);
    expect(turns).not.toEqual([]);
    expect(turns).toEqual(await turnsOn('cpu'));
  });
});

describeOnGpu([], '--device', () => {
  const cwd = scratchFolder();
  function embed(out, device, env = {}) {
    writeFileSync(join(cwd, 'tiny.onnx'), tinyNetwork());
    writeFileSync(join(cwd, 'a.wav'), library.encodeWav(say(1, 0)));
    const flags = ['--encoder', 'tiny.onnx', '--device', device, '--threads', '2', '--json'];
    return sonorant(['embed', 'a.wav', '--out', out, ...flags], {
      cwd,
      env: { CUDA_VISIBLE_DEVICES: '', ...env },
    });
  }

  test('gpu finds the adapter, says which, and keeps its items apart from those of the CPU', async () => {
    const { stdout, stderr } = embed('store', 'gpu');
    expect(stderr).toMatch(/The device is webgpu/);
    expect(JSON.parse(stdout)).toMatchObject({ computed: 1 });
    const out = join(cwd, 'store');
    const vector = library.openStore(out).readFrames(0).data.slice();
    const { model } = await library.openRecogniser(tinyNetwork(), { threads: 0 });
    const corpus = await library.readCorpus(join(cwd, 'a.wav'));
    const { store, computed } = await library.embedCorpus(model, corpus, out, {
      executor: library.inlineExecutor,
    });
    expect(computed).toBe(1);
    expect(cosine(vector, store.readFrames(0).data)).toBeGreaterThan(0.999);
  });

  test('that is absent is an error, and nothing is written', () => {
    const { status, stderr } = embed('never', 'gpu', { VK_ICD_FILENAMES: join(cwd, 'none.json') });
    expect(status).not.toBe(0);
    expect(stderr).toMatch(/No GPU was found[^]*CUDA[^]*WebGPU[^]*--device cpu/);
    expect(existsSync(join(cwd, 'never'))).toBe(false);
  });
});

test('every command that takes an encoder or a detector takes a device', () => {
  const sections = readFileSync('docs/commands.md', 'utf8').split(/^#+ /m);
  const neural = sections.filter((text) => /^ +--(encoder|detector) /m.test(text));
  expect(neural.length).toBeGreaterThan(10);
  expect(neural.filter((text) => !/^ +--device /m.test(text)).map((text) => text.split('\n')[0])).toEqual([]);
});
