import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { encodeWav } from '../../../src/audio/encode-wav.js';
import { readAlignments } from '../../../src/corpus/alignments/read-alignments.js';
import { readCorpus } from '../../../src/corpus/read-corpus.js';
import { corpusItems } from '../../../src/data/items/corpus-items.js';
import { selectItems } from '../../../src/data/items/select-items.js';
import { storeItems } from '../../../src/data/items/store-items.js';
import { cacheDataset } from '../../../src/data/steps/cache.js';
import { cropItems } from '../../../src/data/steps/crop.js';
import { frameLabelItems } from '../../../src/data/steps/frame-label-items.js';
import { preloadItems } from '../../../src/data/steps/preload.js';
import { augmentItems, featureItems } from '../../../src/data/steps/waveform-steps.js';
import { readTokens } from '../../../src/data/tokens/read-tokens.js';
import { inlineExecutor } from '../../../src/core/work/executor.js';
import { extractFeatures } from '../../../src/extraction/features/extract-features.js';
import { featureSettings } from '../../../src/features/settings/presets.js';
import { scratchFolder } from '../../support/scratch.js';

// Each segment is faint but for a tone from 1 to 1.5 s, so its frames' energy shows where the label belongs.
const folder = scratchFolder();
const at = (name) => join(folder, name);
const speed = { speed: { factor: [0.6, 1.6], probability: 0.8 } };
const settings = featureSettings('kaldi-mfcc');
let corpus, alignments, store;

beforeAll(async () => {
  const isLoud = (i) => i % 16000 >= 8000 && i % 16000 < 12000;
  const samples = new Float32Array(32000).map((_, i) => Math.sin(i / 2) * (isLoud(i) ? 0.5 : 0.0005));
  writeFileSync(at('tones.wav'), encodeWav({ sampleRate: 8000, channels: [samples] }));
  writeFileSync(at('corpus.csv'), 'id,path,start,end\na,tones.wav,0,2\nb,tones.wav,2,4\n');
  writeFileSync(at('tones.ctm'), 'a 1 1.0 0.5 tone\nb 1 1.0 0.5 tone\n');
  corpus = await readCorpus(at('corpus.csv'));
  alignments = await readAlignments(at('tones.ctm'));
  const augment = { copies: 4, settings: [speed, { gain: { decibels: 1 } }, speed], seed: 3 };
  ({ store } = await extractFeatures(corpus, at('store'), { settings, augment }));
});

/** Checks each item's labels against its sound, and returns the numbers of frames. */
async function checkLabels(items, epoch = 0) {
  const lengths: number[] = [];
  for (let index = 0; index < items.length; index++) {
    const { features, phones } = (await items.get(index, epoch)).arrays;
    // A window that is half tone has half the tone's energy, 200 × 16384² / 2.
    const loud = Array.from(phones.data, (_, t) => Number(features.data[13 * t] > Math.log(50 * 16384 ** 2)));
    expect(loud.filter((code, t) => code !== phones.data[t]).length).toBeLessThanOrEqual(1);
    lengths.push(loud.length);
  }
  return lengths;
}

test("labels follow a store's copies at other speeds", async () => {
  const lengths = await checkLabels(frameLabelItems(storeItems(store), alignments));
  expect(new Set(lengths).size).toBeGreaterThan(3);
  await checkLabels(frameLabelItems(selectItems(storeItems(store), [9, 0, 6, 1]), alignments));
});

test('tokens follow them too, and a class file means the originals', async () => {
  const items = storeItems(store);
  const tokens = await readTokens(items, at('tones.ctm'), { tier: 1 });
  for (let index = 0; index < items.length; index++)
    expect(Math.abs(tokens.lengthAt(index) - (items.lengthAt(index) + 2) / 4)).toBeLessThan(1.3);
  writeFileSync(at('classes.txt'), 'Class 1\ntones 1.0 1.5\ntones 3.0 3.5\n');
  const listed = await readTokens(items, at('classes.txt'));
  expect([listed.idAt(0), listed.idAt(1)]).toEqual(['a:99-149', 'b:99-149']);
});

test('labels follow a speed that is drawn each epoch', async () => {
  const fast = featureItems(
    augmentItems(augmentItems(await corpusItems(corpus), speed), speed, { seed: 1 }),
    settings,
  );
  const labelled = frameLabelItems(selectItems(fast, [1, 0]), alignments);
  expect(await checkLabels(labelled, 0)).not.toEqual(await checkLabels(labelled, 1));
  await checkLabels(cropItems(labelled, { length: 60, at: 'centre' }), 2);
  const work = { executor: inlineExecutor };
  await checkLabels(frameLabelItems(await preloadItems(fast, { epoch: 3, ...work }), alignments));
  await checkLabels(frameLabelItems(cacheDataset(fast, { epochs: 2, ...work }), alignments), 3);
});
