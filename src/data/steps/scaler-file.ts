import { loadJson, saveJson, type JsonFormat } from '../../core/io/json-file.js';
import { checkScaler, type Scaler } from './scaler.js';

const FORMAT: JsonFormat = { name: 'sonorant-scaler', version: 1 };

/** Saves a scaler as JSON, exactly. */
export function saveScaler(path: string, scaler: Scaler): void {
  checkScaler(scaler);
  saveJson(path, FORMAT, { offset: [...scaler.offset], scale: [...scaler.scale] });
}

/** Loads what `saveScaler` wrote, or any JSON object with the lists `offset` and `scale`. */
export function loadScaler(path: string): Scaler {
  const remedy = 'Give a scaler that Sonorant saved, or { "offset": [...], "scale": [...] }.';
  const saved = { ...(loadJson(path, FORMAT, remedy) as Scaler) };
  checkScaler(saved, undefined, path);
  return { offset: saved.offset, scale: saved.scale };
}
