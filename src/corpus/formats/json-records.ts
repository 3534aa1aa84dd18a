import { messageOf } from '../../core/errors.js';
import { isRecord } from '../../core/io/json-file.js';
import { numberedLines, wholeText, type TextSource } from '../../core/io/text-file.js';
import { isKnownColumn } from '../csv/column-names.js';
import { plainName } from '../csv/csv-reader.js';
import { badManifest } from '../listing/listing.js';

export type Fields = Readonly<Partial<Record<string, unknown>>>;

export interface JsonRecords {
  /** What `number` counts: lines of JSON Lines, or items of a list. */
  readonly unit: 'line' | 'item';
  readonly records: Iterable<{ number: number; fields: Fields }>;
}

/** The fields of an object. Anything else has none. */
export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** A value as a cell. Hugging Face's `{ path }` gives its path, and other nested values their JSON. */
export function cellOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean')
    return String(value);
  if (value === null || value === undefined) return '';
  if ('path' in fieldsOf(value) && typeof fieldsOf(value).path !== 'object')
    return cellOf(fieldsOf(value).path);
  if (fieldsOf(value).path === null) return '';
  try {
    return JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? Number(item) : item));
  } catch {
    return '(nested too deeply)';
  }
}

/** Whole numbers too long for a double become text, so ids keep their digits. Python's NaN becomes null. */
export function parseLenientJson(text: string): unknown {
  const risky = /[:,[]\s*-?(\d{16}|NaN|Infinity)/.test(text);
  const mend = (token: string): string =>
    token === 'NaN' ? 'null' : /^-?(\d{16,}|Infinity)$/.test(token) ? `"${token}"` : token;
  return JSON.parse(
    risky ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:\d[\d.eE+-]*|NaN|Infinity)/g, mend) : text,
  );
}

function parse(text: string, where: () => string): unknown {
  try {
    return parseLenientJson(text);
  } catch (error) {
    throw badManifest(
      where(),
      `This is not valid JSON (${messageOf(error)}).`,
      'Give one whole object on each line, or one list of objects.',
    );
  }
}

/** The keys of an object of objects, in the text's order and with any repeats, both of which parsing loses. */
function* keysIn(text: string): Generator<string> {
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (depth === 1) yield JSON.parse(token) as string;
  }
}

/** Whether an object holds an utterance under each id, as SpeechBrain's does, rather than being one. */
function isKeyedById(value: unknown): boolean {
  const entries = Object.entries(fieldsOf(value));
  return (
    entries.length > 0 && entries.every(([key, item]) => isRecord(item) && !isKnownColumn(plainName(key)))
  );
}

/** The items of a list, of an object keyed by id, or of the one list in an object such as `{ "data": [] }`. */
function itemsOf(text: string, where: string): unknown[] {
  const value = parse(text, () => where);
  if (Array.isArray(value)) return value;
  const fields = fieldsOf(value);
  if (isKeyedById(value)) return Array.from(keysIn(text), (id) => ({ ...fieldsOf(fields[id]), id }));
  return listIn(value) ?? [value];
}

function listIn(value: unknown): unknown[] | undefined {
  const entries = Object.entries(fieldsOf(value));
  if (entries.some(([key]) => isKnownColumn(plainName(key)))) return undefined;
  const lists = entries.map(([, item]) => item).filter((item) => Array.isArray(item) && isRecord(item[0]));
  return lists.length === 1 ? (lists[0] as unknown[]) : undefined;
}

function* withoutComments(source: TextSource): ReturnType<typeof numberedLines> {
  for (const line of numberedLines(source)) if (!/^(#|\/\/)/.test(line.text)) yield line;
}

/** Whether the whole file is one value, rather than JSON Lines. */
function isOneValue(source: TextSource): boolean {
  const [first, second] = withoutComments(source);
  if (!first?.text.startsWith('{')) return first?.text.startsWith('[') ?? false;
  if (!first.text.endsWith('}') || /^[,}]/.test(second?.text ?? '')) return true;
  if (second) return false;
  const value = parse(first.text, () => `${source.name}, line ${first.line}`);
  return isKeyedById(value) || listIn(value) !== undefined;
}

/** The objects of a JSON Lines file, a JSON list or an object keyed by id. The caller closes the source. */
export function jsonRecords(source: TextSource): JsonRecords {
  const unit = isOneValue(source) ? 'item' : 'line';
  const where = (number: number): string => `${source.name}, ${unit} ${number}`;

  function* values(): Generator<[number, unknown]> {
    if (unit === 'item') {
      // No string of JSON spans lines, so a line that starts as a comment is one.
      const text = wholeText(source).replace(/(?<![^\r\n])[ \t]*(#|\/\/)[^\r\n]*/g, '');
      for (const [index, value] of itemsOf(text.trim(), source.name).entries()) yield [index + 1, value];
    } else {
      for (const { line, text } of withoutComments(source)) yield [line, parse(text, () => where(line))];
    }
  }
  function* records(): Generator<{ number: number; fields: Fields }> {
    for (const [number, value] of values()) {
      const fields = fieldsOf(value);
      if (fields !== value)
        throw badManifest(where(number), 'This is not an object.', 'Write it like {"path": "a.wav"}.');
      yield { number, fields };
    }
  }
  return { unit, records: records() };
}
