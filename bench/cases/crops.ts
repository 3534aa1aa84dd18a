// Shuffled 200-frame crops of 80-band features, into batches of 64.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  extractFeatures,
  featureSettings,
  readCorpus,
  storeItems,
  type Items,
} from '../../dist/node/index.js';
import { compare, sharedData, type BenchCase } from '../harness.js';
import { CROP_FRAMES, cropBatches, EPOCHS } from '../ours/crop-batches.js';

const run: BenchCase = async (scratch) => {
  const path = join(scratch, 'store');
  const settings = featureSettings('kaldi-fbank', { bands: 80 });
  const { store } = await extractFeatures(await readCorpus(sharedData('data', 'an4')), path, { settings });

  // The peers take the same frames as one matrix, and our crops as a ready list, so they draw nothing.
  const frames = Array.from({ length: store.length }, (_, index) => store.readFrames(index));
  writeFileSync(
    join(scratch, 'frames.f32'),
    Buffer.concat(frames.map(({ data }) => new Uint8Array(data.buffer))),
  );
  let passed = 0;
  const firstRows = frames.map(({ rows }) => (passed += rows) - rows);
  const items = storeItems(store);
  let starts: number[] = [];
  const get: Items['get'] = (index, epoch, range) => {
    starts.push(firstRows[index] + (range?.start ?? 0));
    return items.get(index, epoch, range);
  };
  const batches = cropBatches({ ...items, get });
  const plan: number[][] = [];
  for (let step = 0; step < EPOCHS * batches.length; step++, starts = []) {
    await batches.get(step % batches.length, Math.floor(step / batches.length));
    plan.push(starts);
  }
  writeFileSync(join(scratch, 'plan.json'), JSON.stringify(plan));

  const peer = { script: 'peers/crops.py', required: 3 };
  await compare({
    title: `Shuffled ${CROP_FRAMES}-frame crops of 80 bands into batches of 64, one thread`,
    amount: plan.flat().length,
    unit: 'crops',
    tolerance: 0,
    contenders: [
      { name: 'Sonorant, default options', script: 'ours/crops.ts', args: [path, 'new'] },
      { name: 'Sonorant, reusing buffers', script: 'ours/crops.ts', args: [path, 'reuse'] },
      { ...peer, name: 'PyTorch DataLoader, memory-mapped .npy', args: [scratch, 'npy'] },
      { ...peer, name: 'PyTorch DataLoader, HDF5', args: [scratch, 'hdf5'] },
      { name: 'memcpy of the same crops', script: 'peers/crops.py', args: [scratch, 'memcpy'] },
    ],
  });
};
export default run;
