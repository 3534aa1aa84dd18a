// Whole files in one call. The parts are made before the file is opened, so failing to make them holds no lock.
import { files } from '../platform.js';
import { writeAll, type OutputOptions } from './files.js';

/** Writes a file at a path that the user named, or leaves what was there. */
export function writeOutput(path: string, parts: Iterable<Uint8Array>, options?: OutputOptions): void {
  writeAll(files().createOutput(path, options), parts);
}

/** Writes a file inside a folder that Sonorant owns, such as a store or cache. */
export function writeOwnFile(path: string, parts: Iterable<Uint8Array>): void {
  writeAll(files().create(path), parts);
}
