// Batches as another program receives them: named arrays, lists of text, and a record of where each stands.
import type { Tensor } from '../../core/arrays/tensor.js';
import type { Batch } from '../batches/batch-items.js';
import type { BatchState } from '../batches/batch-state.js';
import type { BatchIterator } from '../batches/iterate.js';
import { refuseSetting } from './check-settings.js';
import type { ConfiguredBatches } from './prepared-batches.js';

export interface BatchSample {
  /** With `lengths` and `mask`. */
  readonly arrays: Readonly<Record<string, Tensor>>;
  readonly lists: { readonly ids: readonly string[]; readonly texts?: readonly string[] };
  readonly info: Pick<Batch, 'epoch' | 'index' | 'count' | 'size'> & {
    /** The size of each vocabulary. */
    readonly classes: Readonly<Record<string, number>>;
    readonly state: BatchState;
  };
}

/** How a reader names arrays, and the names that it has other uses for. */
export interface Naming {
  readonly nameOf: (array: string) => string;
  readonly reserved: readonly string[];
}

/** Each array's name for the reader. Refuses two with one name. */
function readerNames(names: readonly string[], main: string | undefined, naming: Naming): string[] {
  const taken = new Set(['lengths', 'mask', ...naming.reserved]);
  return names.map((name) => {
    const given = name === main ? 'features' : naming.nameOf(name);
    if (taken.size < taken.add(given).size) return given;
    return refuseSetting(
      `"${name}" would be written as ${given}, which is taken.`,
      'Rename it, or leave it out.',
    );
  });
}

/** The transcripts as they were encoded, and so after normalisation. */
function textsOf(
  { arrays: { text, textLengths } }: Batch,
  units: readonly string[],
  separator: string,
): string[] {
  const [codes, width] = [text.data as Int32Array, text.shape[1]];
  return Array.from(textLengths.data as Int32Array, (length, row) =>
    Array.from(codes.subarray(row * width, row * width + length), (code) => units[code]).join(separator),
  );
}

export async function* batchSamples(
  iterator: BatchIterator<Batch>,
  { main, labels, textSeparator }: ConfiguredBatches,
  naming: Naming,
): AsyncGenerator<BatchSample> {
  const classes = Object.fromEntries(Object.entries(labels).map(([name, list]) => [name, list.length]));
  for await (const batch of iterator) {
    const { ids, lengths, mask, epoch, index, count, size } = batch;
    const names = readerNames(Object.keys(batch.arrays), main, naming);
    const arrays = Object.fromEntries(Object.values(batch.arrays).map((tensor, i) => [names[i], tensor]));
    yield {
      arrays: { ...arrays, lengths, mask },
      lists:
        textSeparator === undefined ? { ids } : { ids, texts: textsOf(batch, labels.text, textSeparator) },
      info: { epoch, index, count, size, classes, state: iterator.state() },
    };
  }
}
