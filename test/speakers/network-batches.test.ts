import * as onnx from 'onnxruntime-node';
import { join } from 'node:path';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { selectRows } from '../../src/core/text/table.js';
import * as sonorant from '../../src/node/index.js';
import { openNetwork } from '../../src/numeric/onnx/network.js';
import { sum } from '../../src/numeric/vectors.js';
import { networkEncoder } from '../../src/speakers/encoders/network-encoder.js';
import { networkModelOf } from '../../src/speakers/encoders/network-model.js';
import { describeWith, shared } from '../support/needs.js';
import { largestDifference } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { readerClips } from './diarisation/conversation.js';
import { tinyNetwork } from './tiny-network.js';
import { joined, mono, say } from './voices.js';

/** ONNX Runtime, and the shape of each input that it is given. */
function watchedRuntime() {
  const shapes: number[][] = [];
  function Tensor(type, data, shape) {
    shapes.push(shape);
    return new onnx.Tensor(type, data, shape);
  }
  return { shapes, runtime: { InferenceSession: onnx.InferenceSession, Tensor } };
}

test.each([
  ['batch', ['2,3,2', '2,4,2', '1,3,2', '1,20,2']],
  [1, ['1,3,2', '1,4,2', '1,3,2', '1,3,2', '1,20,2', '1,4,2']],
])('inputs of one length share a run, as far as a first axis of %s allows', async (axis, expected) => {
  const { shapes, runtime } = watchedRuntime();
  const network = await openNetwork(tinyNetwork({ shape: [axis, 'frames', 2] }), 'tiny', { runtime });
  const inputs = [3, 4, 3, 3, 20, 4].map((frames, i) => ({
    shape: [frames, 2],
    data: new Float32Array(2 * frames).fill(-i),
  }));
  expect(await network.run(inputs, 16)).toEqual(
    inputs.map((_, i) => ({ shape: [2], data: Float32Array.of(i, i) })),
  );
  expect(shapes.map(String)).toEqual(expected);
});

test('only speech reaches the encoder', async () => {
  const { shapes, runtime } = watchedRuntime();
  const encoder = await networkEncoder(networkModelOf(tinyNetwork(), 'tiny'), { runtime });
  const [[speech], pause] = [say(1, 0).channels, new Float32Array(160_000)];
  await encoder.encode({ where: '', cautions: [], chunks: () => [pause, speech, pause] });
  expect(shapes).toHaveLength(1);
  // Of 20 s of silence, only the detector's margins are left.
  expect(shapes[0][1]).toBeLessThan(speech.length / 160 + 50);
});

describeWith(['shared'], 'with real networks', () => {
  const encoderPath = shared('models', 'campplus.onnx');

  test('a batch changes no embedding beyond rounding', async () => {
    const { shapes, runtime } = watchedRuntime();
    const encoder = await networkEncoder(networkModelOf(readFileSync(encoderPath), 'CAM++'), { runtime });
    const clips = (await readerClips(3, 1)).map(([clip], i) => clip.subarray(16_000, 24_000 + 10 * i));
    const together = await encoder.embedEach(clips);
    expect(shapes).toEqual([[3, 48, 80]]);
    for (const [i, clip] of clips.entries())
      expect(largestDifference((await encoder.embedEach([clip]))[0], together[i])).toBeLessThan(1e-4);
    await encoder.close();
  });

  test('diarising batches its windows, and embeds once what several of them hear', async () => {
    const { shapes, runtime } = watchedRuntime();
    const samples = joined(...(await readerClips(1, 5))[0]);
    await sonorant.diarize(mono(samples), { model: tinyNetwork(), count: 1, runtime });
    const [windows, pieces] = [
      shapes.filter((shape) => shape[1] === 1),
      shapes.filter((shape) => shape[1] > 1),
    ];
    expect(windows).toEqual([[3, 1, 160_000]]);
    const frames = sum(pieces.map(([batch, length]) => batch * length));
    expect(frames).toBeGreaterThan(samples.length / 320);
    expect(frames).toBeLessThan(samples.length / 160);
  });

  test('a corpus gives the same bytes on any number of threads', async () => {
    const whole = await sonorant.readCorpus(shared('data', 'librispeech', 'test.csv'));
    const corpus = { ...whole, table: selectRows(whole.table, [...Array(14).keys()]) };
    const { model } = await sonorant.openRecogniser(tinyNetwork(), { threads: 0 });
    async function embed(executor) {
      const { store } = await sonorant.embedCorpus(model, corpus, join(scratchFolder(), 'out'), { executor });
      await executor.close();
      return Array.from({ length: 14 }, (_, item) => store.readFrames(item).data);
    }
    expect(await embed(sonorant.threadExecutor(2))).toEqual(await embed(sonorant.inlineExecutor));
  });
});
