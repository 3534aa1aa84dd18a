/** One sample of a WebDataset: files that share a name and differ in extension. */
export interface TarSample {
  /** A relative path with no dot in its last part. */
  readonly key: string;
  /** By extension, such as `features.npy`. The bytes must not change afterwards. */
  readonly files: Readonly<Record<string, readonly Uint8Array[] | SizedParts>>;
}

/** A file that is read only as it is written. */
export interface SizedParts {
  readonly size: number;
  readonly parts: Iterable<Uint8Array>;
}

const sized = (file: TarSample['files'][string]): SizedParts =>
  'parts' in file ? file : { size: file.reduce((size, part) => size + part.length, 0), parts: file };

/** A WebDataset tar as a stream, drawing samples a few megabytes ahead of its reader. It holds no dates. */
export async function* encodeWebDataset(
  samples: Iterable<TarSample> | AsyncIterable<TarSample>,
): AsyncGenerator<Uint8Array> {
  const { createTarPacker } = await import('modern-tar');
  const { readable, controller } = createTarPacker();

  async function pack(): Promise<void> {
    for await (const { key, files } of samples) {
      for (const [extension, file] of Object.entries(files)) {
        const { size, parts } = sized(file);
        const header = { name: `${key}.${extension}`, size, mtime: new Date(0), mode: 0o644 };
        const body = controller.add(header).getWriter();
        for (const part of parts) await body.write(part);
        await body.close();
      }
    }
    controller.finalize();
  }

  const packing = pack().catch((error: unknown) => controller.error(error));
  try {
    yield* readable;
  } finally {
    // A reader that leaves early fails the next write, which stops the samples.
    await packing;
  }
}
