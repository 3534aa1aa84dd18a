import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import type { ByteSink } from '../../core/io/files.js';

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** `writeAll` for many chunks, which the signal can stop. Commits, or leaves nothing behind. */
export async function writeChunks(sink: ByteSink, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  try {
    for await (const chunk of chunks) {
      await yieldToEvents();
      throwIfCancelled(signal);
      sink.write(chunk);
    }
    sink.commit();
  } finally {
    sink.abort();
  }
}
