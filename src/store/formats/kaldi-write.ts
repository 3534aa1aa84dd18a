import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { rowBlocks, type RangedArray } from '../../core/io/ranged-array.js';
import { bytesOf } from '../../core/arrays/tensor.js';
import { indexRange } from '../../core/random.js';
import { columnBuilder, textAt, type TextColumn } from '../../core/text/table.js';
import { encodeLines } from '../../core/text/text-lines.js';
import { encodeUtf8 } from '../../core/text/text.js';
import { convertValues } from '../shards/stored-values.js';
import { writeChunks } from './write-chunks.js';
import { viewOf, type NamedArray } from './archive.js';
import { INT32_WIDTH } from './kaldi-binary.js';
import { byteOrder } from './kaldi-order.js';

const MOST_ROWS = 2 ** 31 - 1;

function taggedIntegers(values: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8Array(values.length * (1 + INT32_WIDTH)).fill(INT32_WIDTH);
  const view = viewOf(bytes);
  for (let i = 0; i < values.length; i++) view.setInt32(i * (1 + INT32_WIDTH) + 1, values[i], true);
  return bytes;
}

/** A vector of integers stays one, as Kaldi's alignments are. All else is float, or double if float would round it. */
function* encodeObject(array: RangedArray, name: string): Generator<Uint8Array> {
  const { dtype, shape } = array;
  if (shape.length > 2 || shape[0] > MOST_ROWS) {
    throw new SonorantError('unsupported', {
      where: `item "${name}"`,
      problem: `A Kaldi archive cannot hold an array of ${shape.join(' × ')}.`,
      remedy: 'Export to .npz instead.',
    });
  }
  const isIntegers = shape.length === 1 && !dtype.startsWith('float');
  const written = isIntegers ? 'int32' : dtype === 'float64' || dtype === 'int32' ? 'float64' : 'float32';
  const token = `${written === 'float64' ? 'D' : 'F'}${shape.length === 1 ? 'V' : 'M'} `;
  yield encodeUtf8(`\0B${isIntegers ? '' : token}`);
  // Kaldi's only empty matrix is 0 × 0.
  yield taggedIntegers(shape.includes(0) ? shape.map(() => 0) : shape);
  for (const [start, end] of rowBlocks(array)) {
    const values = convertValues(array.read(start, end), dtype, written);
    yield isIntegers ? taggedIntegers(values as Int32Array) : bytesOf(values);
  }
}

/**
 * Writes a binary archive, and its script in the order of the keys' bytes, which Kaldi's data directories need.
 * The script names the archive by its absolute path, as Kaldi's do.
 */
export async function writeKaldi(
  ark: string,
  scp: string,
  arrays: Iterable<NamedArray>,
  signal?: AbortSignal,
): Promise<void> {
  const absolute = files().path.resolve(ark);
  const script = files().createOutput(scp);
  const names = columnBuilder('key');
  const offsets: number[] = [];
  function* archive(): Generator<Uint8Array> {
    let offset = 0;
    for (const { name, array } of arrays) {
      const key = encodeUtf8(`${name} `);
      yield key;
      names.push(name);
      offsets.push((offset += key.length));
      for (const part of encodeObject(array, name)) {
        offset += part.length;
        yield part;
      }
    }
    for (const chunk of encodeLines(scriptLines(names.finish()))) script.write(chunk);
  }
  function* scriptLines(keys: TextColumn): Generator<string> {
    for (const row of indexRange(offsets.length).sort(byteOrder(keys)))
      yield `${textAt(keys, row)} ${absolute}:${offsets[row]}`;
  }
  try {
    await writeChunks(files().createOutput(ark), archive(), signal);
    script.commit();
  } finally {
    script.abort();
  }
}
