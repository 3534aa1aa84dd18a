import type { ByteSink } from '../../core/io/files.js';
import { files } from '../../core/platform.js';

/** Writes files that belong together. None replaces its old version until all are complete. */
export function writeTogether(
  folder: string,
  contents: Iterable<readonly [name: string, parts: Iterable<Uint8Array>]>,
): void {
  const sinks: ByteSink[] = [];
  try {
    for (const [name, parts] of contents) {
      const sink = files().createOutput(files().path.join(folder, name));
      sinks.push(sink);
      for (const part of parts) sink.write(part);
    }
    for (const sink of sinks) sink.commit();
  } finally {
    for (const sink of sinks) sink.abort();
  }
}
