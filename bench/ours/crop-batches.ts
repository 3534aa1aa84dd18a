import {
  batchItems,
  cropItems,
  selectItems,
  type Batch,
  type Batched,
  type Items,
} from '../../dist/node/index.js';

export const CROP_FRAMES = 200;
export const EPOCHS = 20;

export function cropBatches(items: Items): Batched<Batch> {
  const long = selectItems(items, (_, length) => length >= CROP_FRAMES);
  return batchItems(cropItems(long, { length: CROP_FRAMES }), { size: 64, last: 'drop' });
}
