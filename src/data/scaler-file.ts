import { SonorantError } from '../core/errors.js';
import { readAll, writeAll } from '../core/files.js';
import { files } from '../core/platform.js';
import { decodeTextFile } from '../core/text-file.js';
import { encodeUtf8 } from '../core/text.js';
import { checkScaler, type Scaler } from './scaler.js';

const FORMAT = 'sonorant-scaler';
const VERSION = 1;

/** Saves a scaler as JSON, exactly. */
export function saveScaler(path: string, scaler: Scaler): void {
  checkScaler(scaler);
  const saved = { format: FORMAT, version: VERSION, offset: [...scaler.offset], scale: [...scaler.scale] };
  writeAll(files().createOutput(path), [encodeUtf8(`${JSON.stringify(saved, null, 2)}\n`)]);
}

/** Loads what `saveScaler` wrote, or any JSON object with the lists `offset` and `scale`. */
export function loadScaler(path: string): Scaler {
  const text = decodeTextFile(readAll(files().open(path)), path);
  let saved: Scaler & { readonly version?: number };
  try {
    saved = { ...(JSON.parse(text) as Scaler) };
  } catch (cause) {
    const remedy = 'Give a scaler that Sonorant saved, or { "offset": [...], "scale": [...] }.';
    throw new SonorantError('bad-file', { where: path, problem: 'The file is not JSON.', remedy, cause });
  }
  if ((saved.version ?? VERSION) > VERSION) {
    const problem = `This scaler has version ${saved.version}, and ${VERSION} is the latest known here.`;
    throw new SonorantError('unsupported', { where: path, problem, remedy: 'Update Sonorant.' });
  }
  checkScaler(saved, undefined, path);
  return { offset: saved.offset, scale: saved.scale };
}
