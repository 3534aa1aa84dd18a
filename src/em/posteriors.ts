// A shard's posteriors between the two phases of the wide route. They are cut into the pieces that parts of the
// model ask for, and lie in memory or, on a queue, in a file that the coordinator never reads.
import type { FloatArray } from '../core/arrays/matrix.js';
import { dtypeOf, viewBytes, type Dtype } from '../core/arrays/tensor.js';
import { SonorantError } from '../core/errors.js';
import { memorySource } from '../core/io/files.js';
import { writeOwnFile } from '../core/io/write-file.js';
import { files } from '../core/platform.js';
import { allocateZeros } from '../core/work/shared-zeros.js';
import type { EmPosteriors, WidePart } from './contract.js';

type Slices = WidePart['slices'];
type Slice = NonNullable<Slices>[string];

interface Piece {
  readonly name: string;
  readonly slice?: Slice;
  readonly dtype: Dtype;
  readonly offset: number;
  readonly bytes: number;
}

export interface PackedPosteriors {
  /** Memory, or a path. */
  readonly place: Uint8Array | string;
  readonly bytes: number;
  readonly blocks: readonly (readonly Piece[])[];
}

export interface PackingPlan {
  /** Those of each part. */
  readonly slices: readonly Slices[];
  /** A path to write, or memory to use again. */
  readonly place?: Uint8Array | string;
  /** Whether new memory should be of the kind that threads share. */
  readonly isShared: boolean;
}

const ALIGNMENT = 64;

/** The distinct slices of one array that are asked for. Undefined stands for all of it. */
function slicesOf(name: string, wanted: readonly Slices[]): Iterable<Slice | undefined> {
  const asking = wanted.filter((slices) => !slices || name in slices);
  return new Map(asking.map((slices) => [String(slices?.[name]), slices?.[name]])).values();
}

function copySlice(target: FloatArray, values: FloatArray, slice?: Slice): void {
  if (!slice || target.length === values.length) return target.set(values);
  const [start, end, width] = slice;
  for (let from = 0, to = 0; from < values.length; from += width, to += end - start)
    target.set(values.subarray(from + start, from + end), to);
}

export function createPacker({ slices, place, isShared }: PackingPlan): {
  add(posteriors: EmPosteriors): void;
  finish(): PackedPosteriors;
} {
  let memory = typeof place === 'object' ? place : new Uint8Array(0);
  let used = 0;
  const blocks: Piece[][] = [];

  function add(posteriors: EmPosteriors): void {
    const before = used;
    const pieces = Object.entries(posteriors).flatMap(([name, values]) =>
      Array.from(slicesOf(name, slices), (slice): Piece => {
        const bytes = slice ? (values.byteLength / slice[2]) * (slice[1] - slice[0]) : values.byteLength;
        const offset = used;
        used += ALIGNMENT * Math.ceil(bytes / ALIGNMENT);
        return { name, slice, dtype: dtypeOf(values), offset, bytes };
      }),
    );
    if (used > memory.length) {
      // With room to spare, since shards vary a little and untouched pages use no memory.
      const grown = new Uint8Array(allocateZeros(Math.ceil(1.25 * used), isShared));
      grown.set(memory.subarray(0, before));
      memory = grown;
    }
    for (const { name, slice, dtype, offset, bytes } of pieces)
      copySlice(
        viewBytes(memory.subarray(offset, offset + bytes), dtype) as FloatArray,
        posteriors[name],
        slice,
      );
    blocks.push(pieces);
  }

  function finish(): PackedPosteriors {
    if (typeof place !== 'string') return { place: memory, bytes: used, blocks };
    // Writing would make the folder again.
    if (!files().stat(files().path.dirname(place)))
      throw new SonorantError('cancelled', { problem: 'The run has ended.', remedy: 'Nothing is lost.' });
    writeOwnFile(place, [memory.subarray(0, used)]);
    return { place, bytes: used, blocks };
  }

  return { add, finish };
}

/** Only the pieces that a part with these slices reads. */
export function piecesFor(slices: Slices, packed: PackedPosteriors): PackedPosteriors {
  const isWanted = ({ name, slice }: Piece): boolean =>
    slices ? name in slices && slices[name].every((edge, i) => edge === slice?.[i]) : !slice;
  return { ...packed, blocks: packed.blocks.map((pieces) => pieces.filter(isWanted)) };
}

export function* unpackBlocks({ place, blocks }: PackedPosteriors): Generator<EmPosteriors> {
  const source = typeof place === 'string' ? files().open(place) : memorySource(place, 'posteriors');
  try {
    for (const pieces of blocks) {
      const read = ({ offset, bytes, dtype }: Piece): FloatArray =>
        viewBytes(source.read(offset, bytes), dtype) as FloatArray;
      yield Object.fromEntries(pieces.map((piece) => [piece.name, read(piece)]));
    }
  } finally {
    source.close();
  }
}
