// Protocol buffers without a schema: a message is its numbered fields.
import { PbfReader, PbfWriter } from 'pbf';
import { decodeUtf8 } from '../../core/text/text.js';

/** A number is an integer, and bytes are a message or raw data. */
export type Field = readonly [tag: number, value: string | number | Uint8Array];

const LENGTH_DELIMITED = 2;

export function message(...fields: readonly Field[]): Uint8Array {
  const writer = new PbfWriter();
  for (const [tag, value] of fields) {
    if (typeof value === 'string') writer.writeStringField(tag, value);
    else if (typeof value === 'number') writer.writeVarintField(tag, value);
    else writer.writeBytesField(tag, value);
  }
  return writer.finish();
}

export const repeated = (tag: number, values: readonly Field[1][]): Field[] =>
  values.map((value) => [tag, value]);

/** Each occurrence of a length-delimited field. */
export function fieldsOf(bytes: Uint8Array, field: number): Uint8Array[] {
  return new PbfReader(bytes).readFields<Uint8Array[]>((tag, found, reader) => {
    if (tag === field) found.push(reader.readBytes());
  }, []);
}

export const textOf = (bytes: Uint8Array, field: number): string =>
  fieldsOf(bytes, field).map(decodeUtf8).join('');

/** Signed, and packed or not. */
export function integersOf(bytes: Uint8Array, ...fields: number[]): number[] {
  return new PbfReader(bytes).readFields<number[]>((tag, found, reader) => {
    if (fields.includes(tag)) reader.readPackedVarint(found, true);
  }, []);
}

/** The message's fields as they are encoded, but for these. */
export function fieldsExcept(bytes: Uint8Array, ...fields: number[]): Uint8Array[] {
  const reader = new PbfReader(bytes);
  const kept: Uint8Array[] = [];
  while (reader.pos < bytes.length) {
    const [start, key] = [reader.pos, reader.readVarint()];
    reader.skip(key);
    if (!fields.includes(key >> 3)) kept.push(bytes.subarray(start, reader.pos));
  }
  return kept;
}

/** A field that holds these parts end to end, without copying them. */
export function delimited(field: number, parts: readonly Uint8Array[]): Uint8Array[] {
  const writer = new PbfWriter();
  writer.writeTag(field, LENGTH_DELIMITED);
  writer.writeVarint(parts.reduce((total, { length }) => total + length, 0));
  return [writer.finish(), ...parts];
}
