import { unpackTar } from 'modern-tar';
import { memorySource } from '../../src/core/io/files.js';
import { openNpy } from '../../src/core/io/npy.js';

/** Each sample of a tar of batches, with its files by name. */
export async function samplesIn(bytes) {
  const samples = new Map();
  for (const { header, data } of await unpackTar(bytes)) {
    const [key, name, format] = header.name.split('.');
    const array = format === 'npy' && openNpy(memorySource(data, header.name));
    const value = array
      ? { shape: array.shape, data: array.read(0, array.shape[0]) }
      : JSON.parse(Buffer.from(data).toString());
    samples.set(key, { ...samples.get(key), [name]: value });
  }
  return [...samples.values()];
}
