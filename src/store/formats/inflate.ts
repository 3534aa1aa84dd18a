import { messageOf, SonorantError } from '../../core/errors.js';
import { throwIfCancelled } from '../../core/work/executor.js';
import { memorySource, type ByteSink, type ByteSource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { partialName } from '../store-folder.js';
import { damagedArchive, type ArchiveContext } from './archive.js';

const STEP_BYTES = 1 << 16;
const MOST_BYTES_IN_MEMORY = 16 << 20;

export function* chunksOf(source: ByteSource, step = 1 << 20): Generator<Uint8Array> {
  for (let at = 0; at < source.size; at += step) yield source.read(at, Math.min(step, source.size - at));
}

export function isGzip(source: ByteSource): boolean {
  return source.size > 2 && String(source.read(0, 2)) === '31,139';
}

async function* inflated(source: ByteSource, format: CompressionFormat): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream(format);
  const writer = writable.getWriter();
  async function feed(): Promise<void> {
    for (const chunk of chunksOf(source, STEP_BYTES)) await writer.write(chunk as Uint8Array<ArrayBuffer>);
    await writer.close();
  }
  // A failure on either side surfaces in the reading below.
  feed().catch((error: unknown) => writer.abort(error).catch(() => {}));
  try {
    yield* readable;
  } catch (error) {
    if (error instanceof SonorantError) throw error;
    throw damagedArchive(source.name, `The compressed data is damaged (${messageOf(error)}).`);
  }
}

/** Decompresses for random access: in memory, or if large to a temporary file that closing removes. */
export async function inflate(
  source: ByteSource,
  format: CompressionFormat,
  { scratch, signal }: ArchiveContext,
  mostBytes = Infinity,
): Promise<ByteSource> {
  const path = files().path.join(scratch, partialName());
  const held: Uint8Array[] = [];
  let sink: ByteSink | undefined;
  let size = 0;
  try {
    for await (const chunk of inflated(source, format)) {
      throwIfCancelled(signal);
      if ((size += chunk.length) > mostBytes)
        throw damagedArchive(source.name, 'It is larger than it claims.');
      held.push(chunk);
      if (size > MOST_BYTES_IN_MEMORY)
        for (const part of held.splice(0)) (sink ??= files().create(path)).write(part);
    }
    sink?.commit();
  } finally {
    sink?.abort();
  }
  if (!sink) {
    const bytes = new Uint8Array(size);
    held.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return memorySource(bytes, source.name);
  }
  const file = files().open(path);
  return {
    ...file,
    name: source.name,
    close() {
      file.close();
      files().remove(path);
    },
  };
}
