import { SonorantError } from '../../core/errors.js';
import { isRecord, loadJson, saveJson, type JsonFormat } from '../../core/io/json-file.js';
import { UNICODE_FORMS, type CharacterVocabulary } from './characters.js';
import type { TextOptions } from '../../core/io/text-file.js';

const FORMAT: JsonFormat = { name: 'sonorant-characters', version: 1 };
const MOST_CODES = 0x110000;
const REMEDY =
  'Give a JSON list of characters, or an object from codes to characters or from characters to codes.';
const PADDING_SYMBOL = /^(<pad>|\[pad\]|_?pad)$/i;

function refuse(where: string, problem: string): never {
  throw new SonorantError('bad-file', { where, problem, remedy: REMEDY });
}

/** A vocabulary from a file, checked. */
export function checkCharacters(value: unknown, where: string): CharacterVocabulary {
  const { labels, paddingId, form, lowercase } = value as CharacterVocabulary;
  const isWhole =
    Array.isArray(labels) &&
    labels.every((label) => typeof label === 'string') &&
    Number.isInteger(paddingId) &&
    paddingId in labels &&
    UNICODE_FORMS.includes(form) &&
    typeof lowercase === 'boolean';
  if (!isWhole) refuse(where, 'This is not a character vocabulary.');
  const seen = new Set<string>();
  const repeated = labels.find((label) => label !== '' && seen.size === seen.add(label).size);
  if (repeated) refuse(where, `${JSON.stringify(repeated)} has two codes.`);
  return { labels, paddingId, form, lowercase };
}

/** Symbols by code, from a list or from a map in either direction. Unused codes get ''. */
function symbolsIn(value: unknown, where: string): unknown[] {
  if (Array.isArray(value)) return value;
  if (!isRecord(value)) return refuse(where, 'This is not a character vocabulary.');
  const symbols: unknown[] = [];
  for (const [key, entry] of Object.entries(value)) {
    const [code, symbol] =
      typeof entry === 'number' ? [entry, key] : [/^\d+$/.test(key) ? Number(key) : NaN, entry];
    if (!(Number.isInteger(code) && code >= 0 && code < MOST_CODES))
      refuse(where, `The entry ${JSON.stringify(key)} has no usable code.`);
    if (code in symbols) refuse(where, `The code ${code} is given twice.`);
    symbols[code] = symbol;
  }
  return Array.from(symbols, (symbol) => symbol ?? '');
}

/** Another tool's texts were encoded as they stood, so nothing is normalised. */
function foreignVocabulary(value: unknown, where: string): CharacterVocabulary {
  const labels = symbolsIn(isRecord(value) && typeof value.vocab === 'object' ? value.vocab : value, where);
  if (labels.length === 0) refuse(where, 'The vocabulary is empty.');
  let paddingId = labels.findIndex((label) => typeof label === 'string' && PADDING_SYMBOL.test(label));
  if (paddingId < 0) paddingId = labels[0] === '' || labels[0] === '_' ? 0 : labels.push('') - 1;
  return checkCharacters({ labels, paddingId, form: 'none', lowercase: false }, where);
}

/** Writes a vocabulary as JSON, for `loadCharacterVocabulary`. */
export function saveCharacterVocabulary(path: string, vocabulary: CharacterVocabulary): void {
  saveJson(path, FORMAT, checkCharacters(vocabulary, 'the vocabulary'));
}

/**
 * Loads what `saveCharacterVocabulary` wrote, or another tool's JSON: a list of symbols, or a map between codes
 * and symbols. There padding is `<pad>`, or code 0 if that is unused or `_`, or else a new last code.
 */
export function loadCharacterVocabulary(path: string, options: TextOptions = {}): CharacterVocabulary {
  const value = loadJson(path, FORMAT, REMEDY, options);
  return isRecord(value) && value.format === FORMAT.name
    ? checkCharacters(value, path)
    : foreignVocabulary(value, path);
}
