import { once } from 'node:events';
import { SonorantError } from '../core/errors.js';
import { throwIfCancelled } from '../core/work/executor.js';
import { files } from '../core/platform.js';
import { writeChunks, type Chunks } from '../store/formats/write-chunks.js';

/** Writes bytes to the file that the user named, or for `-` to standard output at its reader's pace. */
export async function writeStream(out: string, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  if (out !== '-') return writeChunks(files().createOutput(out), chunks, signal);
  if (process.stdout.isTTY) {
    throw new SonorantError('bad-option', {
      problem: 'The output is binary, and standard output is a terminal.',
      remedy: 'Pipe it to a program, or give --out a file.',
    });
  }
  for await (const chunk of chunks) {
    throwIfCancelled(signal);
    if (process.stdout.write(chunk)) continue;
    await once(process.stdout, 'drain', { signal }).catch((error: unknown) => {
      throwIfCancelled(signal);
      throw error;
    });
  }
}
