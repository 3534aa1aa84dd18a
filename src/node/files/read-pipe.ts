// A blocking open waits for ever for a writer, and a thread in a blocking read cannot be stopped. So this polls.
import { EventEmitter } from 'node:events';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { concatBytes } from '../../core/arrays/bytes.js';
import { SonorantError } from '../../core/errors.js';
import { formatBytes } from '../../core/text/text.js';
import { systemCodeOf } from './file-errors.js';

const MOST_BYTES = 2 ** 31;
const CHUNK_BYTES = 1 << 16;
/** Long enough for a writer that was started at the same time. */
const WRITER_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 20;

/** Emits `start` and `end` around each reading, during which no signal handler of this thread can run. */
export const pipeReading = new EventEmitter();

/** The number of bytes, which is 0 if the pipe has no writer. Undefined if its writer has nothing yet. */
function readAvailable(descriptor: number, buffer: Uint8Array): number | undefined {
  try {
    return readSync(descriptor, buffer);
  } catch (error) {
    if (systemCodeOf(error) === 'EAGAIN') return undefined;
    throw error;
  }
}

function readToEnd(path: string, descriptor: number): Uint8Array {
  const buffer = new Uint8Array(CHUNK_BYTES);
  const neverWoken = new Int32Array(new SharedArrayBuffer(4));
  const chunks: Uint8Array[] = [];
  // A shell's own pipe, such as /dev/stdin, is made with its writer.
  let hadWriter = /^\/dev\/(stdin$|fd\/)|^\/proc\//.test(path);
  for (let size = 0, lastHeard = performance.now(); size <= MOST_BYTES;) {
    const count = readAvailable(descriptor, buffer);
    if (count === 0 && hadWriter) return concatBytes(chunks);
    hadWriter ||= count !== 0;
    if (count) {
      chunks.push(buffer.slice(0, count));
      size += count;
      lastHeard = performance.now();
      continue;
    }
    const silence = performance.now() - lastHeard;
    if (!hadWriter && silence > WRITER_MILLISECONDS) {
      throw new SonorantError('bad-file', {
        where: path,
        problem: 'This is a named pipe, and nothing is writing to it.',
        remedy: 'Start its writer first, or name a file.',
      });
    }
    Atomics.wait(neverWoken, 0, 0, Math.min(silence, LONGEST_PAUSE_MILLISECONDS));
  }
  throw new SonorantError('limit', {
    where: path,
    problem: `The pipe gave more than ${formatBytes(MOST_BYTES)}, which is all held in memory.`,
    remedy: 'Save it as a file, and name that.',
  });
}

/** All that a pipe's writer sends. */
export function readPipe(path: string): Uint8Array {
  let descriptor: number | undefined;
  pipeReading.emit('start');
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return readToEnd(path, descriptor);
  } finally {
    pipeReading.emit('end');
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
