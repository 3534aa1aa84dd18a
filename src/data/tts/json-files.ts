import { SonorantError } from '../../core/errors.js';
import { readAll, writeAll } from '../../core/files.js';
import { files } from '../../core/platform.js';
import { decodeTextFile } from '../../core/text-file.js';
import { encodeUtf8 } from '../../core/text.js';

const VERSION = 1;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function saveJson(path: string, format: string, fields: object): void {
  const text = JSON.stringify({ format, version: VERSION, ...fields }, null, 2);
  writeAll(files().createOutput(path), [encodeUtf8(`${text}\n`)]);
}

/** Any JSON, except a later version of `format`. */
export function loadJson(path: string, format: string, remedy: string): unknown {
  const text = decodeTextFile(readAll(files().open(path)), path);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new SonorantError('bad-file', { where: path, problem: 'The file is not JSON.', remedy, cause });
  }
  if (!isRecord(value) || value.format !== format || !(Number(value.version) > VERSION)) return value;
  const problem = `The file has version ${Number(value.version)}, and ${VERSION} is the latest known here.`;
  throw new SonorantError('unsupported', { where: path, problem, remedy: 'Update Sonorant.' });
}
