// A buildStore task for threads, which load built code.
import { writeShard } from '../../dist/store/shards/write-shard.js';
import { SonorantError } from '../../dist/core/errors.js';

/** Item `value` has `value % 5` blocks of two rows. A negative one fails after its first block. */
export function fillItem(value, item, Failure = SonorantError) {
  for (let block = 0; block < Math.abs(value) % 5; block++) {
    const data = Float32Array.from({ length: 6 }, (_, i) => value + block / 8 + i / 64);
    item.append('features', { rows: 2, cols: 3, data });
    if (value < 0) throw new Failure('bad-file', { problem: 'It is damaged.', remedy: 'Replace it.' });
  }
  item.append('mark', { shape: [1, 2, 2], data: Int32Array.of(value, 1, 2, 3) });
  item.setCell('double', String(2 * value));
  item.tally('sum', value);
}

export const fillShard = {
  module: import.meta.url,
  name: 'fillShard',
  run: (job) => writeShard(job, (position, item) => fillItem(job.input[position], item)),
};
