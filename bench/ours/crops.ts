import { iterateBatches, storeItems } from '../../dist/node/index.js';
import { serve } from '../serve.js';
import { cropBatches, EPOCHS } from './crop-batches.js';

const [path, buffers] = process.argv.slice(2);
const batches = cropBatches(storeItems(path));
const options = { epochs: EPOCHS, reuseBuffers: buffers === 'reuse' };

await serve(
  async () => {
    const probes: number[] = [];
    for await (const { arrays } of iterateBatches(batches, options)) {
      const { data } = arrays.features;
      probes.push(Number(data[(probes.length * 7919) % data.length]));
    }
    return probes;
  },
  (probes) => probes,
);
