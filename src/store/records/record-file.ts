// Plain data as a safetensors file: each array is a tensor named by its path, such as `ubm.means`, and the
// rest is JSON in the metadata. Models, enrolled speakers and checkpoints are all stored this way.
import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { fingerprint } from '../../core/fingerprint.js';
import { refuseLaterVersion } from '../../core/io/format-version.js';
import type { Matrix } from '../../core/arrays/matrix.js';
import { rowCountOf } from '../../core/io/ranged-array.js';
import {
  dtypeOf,
  isTypedArray,
  privateCopy,
  type Tensor,
  type TypedArray,
} from '../../core/arrays/tensor.js';
import { dequantise, isWorthQuantising, quantise } from './quantise.js';
import { encodeSafetensors, isSafetensors, openSafetensors } from './safetensors.js';

export interface RecordFormat {
  /** Such as `sonorant-model`. */
  readonly name: string;
  readonly version: number;
  /** What errors call such a file: `a model`. */
  readonly noun: string;
}

interface Marker {
  readonly $array?: string;
  readonly $matrix?: string;
  /** Beside `$matrix`: the matrix is 8-bit, and each row is to be multiplied by its element of this array. */
  readonly $scales?: string;
  readonly $dtype?: 'float32' | 'float64';
  readonly $number?: string;
}

function isMatrix(value: object): value is Matrix<TypedArray> {
  const { rows, cols, data } = value as Partial<Matrix<unknown>>;
  return isTypedArray(data) && data.length === Number(rows) * Number(cols) && Object.keys(value).length === 3;
}

/** With `compact`, large float matrices are rounded to 8 bits. */
export function encodeRecord(format: RecordFormat, record: object, compact = false): Uint8Array[] {
  const tensors = new Map<string, Tensor>();

  function addTensor(path: string, tensor: Tensor): string {
    const name = tensors.has(path) ? `${path}#${tensors.size}` : path;
    tensors.set(name, tensor);
    return name;
  }

  function toJson(value: unknown, path: string): unknown {
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    if (typeof value !== 'object' || value === null) return value;
    if (isTypedArray(value)) return { $array: addTensor(path, { shape: [value.length], data: value }) };
    if (isMatrix(value) && compact && isWorthQuantising(value)) {
      const { levels, scales } = quantise(value);
      return {
        $matrix: addTensor(path, { shape: [value.rows, value.cols], data: levels }),
        $scales: addTensor(`${path}.scales`, { shape: [value.rows], data: scales }),
        $dtype: dtypeOf(value.data),
      };
    }
    if (isMatrix(value))
      return { $matrix: addTensor(path, { shape: [value.rows, value.cols], data: value.data }) };
    const below = (key: string | number): string => (path ? `${path}.${key}` : String(key));
    if (Array.isArray(value)) return value.map((item, index) => toJson(item, below(index)));
    // Sorted, so that equal records give equal bytes however they were put together.
    const keys = Object.keys(value).sort();
    return Object.fromEntries(
      keys.map((key) => [key, toJson((value as Record<string, unknown>)[key], below(key))]),
    );
  }

  const json = JSON.stringify(toJson(record, ''));
  return encodeSafetensors(Object.fromEntries(tensors), {
    format: format.name,
    version: String(format.version),
    record: json,
    checksum: fingerprint([json, Object.fromEntries([...tensors].map(([name, { data }]) => [name, data]))]),
  });
}

/** The name of the format, if this is one of our record files. */
export function recordFormatOf(source: ByteSource): string | undefined {
  try {
    const { format } = openSafetensors(source).metadata;
    return format?.startsWith('sonorant-') ? format : undefined;
  } catch (error) {
    if (error instanceof SonorantError) return undefined;
    throw error;
  }
}

/** An array that fills its buffer is no view of a file, which starts with a header. */
const unshared = (array: TypedArray): TypedArray =>
  array.byteLength === array.buffer.byteLength ? array : privateCopy(array);

/** Reads a whole record, which shares no memory with the source, and closes the source. */
export function decodeRecord<Value>(format: RecordFormat, source: ByteSource): Value {
  function refuse(problem: string, remedy: string): never {
    throw new SonorantError('bad-file', { where: source.name, problem, remedy });
  }
  try {
    const file = isSafetensors(source) ? openSafetensors(source) : undefined;
    const found = file?.metadata.format;
    if (!file || found !== format.name) {
      const other = found?.startsWith('sonorant-') ? `: it is a Sonorant ${found.slice(9)} file` : '';
      refuse(`This is not ${format.noun} that Sonorant wrote${other}.`, 'Check the path.');
    }
    const { version, record, checksum } = file.metadata;
    refuseLaterVersion(source.name, version, format.version);
    const arrays = Object.fromEntries(
      [...file.tensors].map(([name, tensor]) => [name, unshared(tensor.read(0, rowCountOf(tensor)))]),
    );
    if (fingerprint([record, arrays]) !== checksum) {
      refuse('The contents do not match their checksum.', 'The file is damaged: replace it.');
    }
    return JSON.parse(record, (_, value: unknown) => {
      const { $array, $matrix, $scales, $dtype = 'float64', $number } = (value ?? {}) as Marker;
      if ($number !== undefined) return Number($number);
      if ($array !== undefined) return arrays[$array];
      if ($matrix === undefined) return value;
      const [rows, cols] = file.tensors.get($matrix)?.shape ?? [];
      if ($scales === undefined) return { rows, cols, data: arrays[$matrix] };
      return {
        rows,
        cols,
        data: dequantise(arrays[$matrix] as Int8Array, arrays[$scales] as Float32Array, $dtype),
      };
    }) as Value;
  } finally {
    source.close();
  }
}
