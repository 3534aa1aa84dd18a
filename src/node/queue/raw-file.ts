// Reads and writes arrays in an exchange folder. The files are temporary, so they are not synced. Writes never
// create the folder, so a late worker cannot recreate that of a finished run.
import { randomUUID } from 'node:crypto';
import { open, rename, rm, type FileHandle } from 'node:fs/promises';
import { SonorantError } from '../../core/errors.js';
import { fileError } from '../files/file-errors.js';

const PIECE_BYTES = 1 << 26;

/** An array's bytes in pieces, since one Uint8Array cannot span 4 GB on Node 20. */
export function* piecesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Generator<Uint8Array> {
  for (let done = 0; done < byteLength; done += PIECE_BYTES)
    yield new Uint8Array(buffer, byteOffset + done, Math.min(PIECE_BYTES, byteLength - done));
}

async function withHandle<Result>(
  path: string,
  flags: string,
  use: (handle: FileHandle) => Promise<Result>,
): Promise<Result> {
  const handle = await open(path, flags);
  try {
    return await use(handle);
  } finally {
    await handle.close();
  }
}

/** Writes the arrays end to end. The file appears whole or not at all. */
export async function writeArrays(path: string, arrays: readonly ArrayBufferView[]): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await withHandle(partial, 'wx', async (handle) => {
      for (const array of arrays) for (const piece of piecesOf(array)) await handle.writeFile(piece);
    });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw fileError(path, error);
  }
}

/** Fills an array with the file's next bytes. */
export type Fill = <View extends ArrayBufferView>(array: View) => Promise<View>;

export async function readArrays<Result>(
  path: string,
  read: (fill: Fill, size: number) => Promise<Result>,
): Promise<Result> {
  const fillFrom =
    (handle: FileHandle): Fill =>
    async (array) => {
      for (const piece of piecesOf(array)) {
        for (let done = 0; done < piece.length;) {
          const { bytesRead } = await handle.read(piece, done, piece.length - done, null);
          if (bytesRead === 0) throw damaged(path, 'It was cut short.');
          done += bytesRead;
        }
      }
      return array;
    };
  try {
    return await withHandle(path, 'r', async (handle) => read(fillFrom(handle), (await handle.stat()).size));
  } catch (error) {
    throw fileError(path, error);
  }
}

export function damaged(path: string, problem: string): SonorantError {
  return new SonorantError('io', {
    where: path,
    problem,
    remedy: 'Check the shared file system, then run the same command again.',
  });
}
