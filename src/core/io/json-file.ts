// Small files that users keep, such as vocabularies and scalers: JSON that states its format and version.
import { SonorantError } from '../errors.js';
import { writeOutput } from './write-file.js';
import { refuseLaterVersion } from './format-version.js';
import { readTextFile, type TextOptions } from './text-file.js';
import { encodeUtf8 } from '../text/text.js';

export interface JsonFormat {
  /** Such as `sonorant-scaler`. */
  readonly name: string;
  readonly version: number;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function encodeJson({ name, version }: JsonFormat, fields: object): Uint8Array {
  return encodeUtf8(`${JSON.stringify({ format: name, version, ...fields }, null, 2)}\n`);
}

export function saveJson(path: string, format: JsonFormat, fields: object): void {
  writeOutput(path, [encodeJson(format, fields)]);
}

/** Any JSON, except a later version of `format`. `remedy` is for a file that is not JSON. */
export function loadJson(path: string, format: JsonFormat, remedy: string, options?: TextOptions): unknown {
  const text = readTextFile(path, options);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new SonorantError('bad-file', { where: path, problem: 'The file is not JSON.', remedy, cause });
  }
  if (isRecord(value) && value.format === format.name)
    refuseLaterVersion(path, value.version, format.version);
  return value;
}
