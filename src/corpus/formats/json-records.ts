import { messageOf } from '../../core/errors.js';
import { isRecord } from '../../core/io/json-file.js';
import { numberedLines, wholeText, type TextSource } from '../../core/io/text-file.js';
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
function parse(text: string, where: () => string): unknown {
  const risky = /[:,[]\s*-?(\d{16}|NaN|Infinity)/.test(text);
  const mend = (token: string): string =>
    token === 'NaN' ? 'null' : /^-?(\d{16,}|Infinity)$/.test(token) ? `"${token}"` : token;
  try {
    return JSON.parse(
      risky ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:\d[\d.eE+-]*|NaN|Infinity)/g, mend) : text,
    );
  } catch (error) {
    throw badManifest(
      where(),
      `This is not valid JSON (${messageOf(error)}).`,
      'Give one whole object on each line, or one list of objects.',
    );
  }
}

/** The objects of a JSON Lines file, or of a JSON list. The caller closes the source. */
export function jsonRecords(source: TextSource): JsonRecords {
  const [first] = numberedLines(source);
  const unit = first?.text.startsWith('[') ? 'item' : 'line';
  const where = (number: number): string => `${source.name}, ${unit} ${number}`;

  function* values(): Generator<[number, unknown]> {
    if (unit === 'item') {
      const text = wholeText(source).trim();
      for (const [index, value] of (parse(text, () => source.name) as unknown[]).entries())
        yield [index + 1, value];
    } else {
      for (const { line, text } of numberedLines(source)) {
        if (!/^(#|\/\/)/.test(text)) yield [line, parse(text, () => where(line))];
      }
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
