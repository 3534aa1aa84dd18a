// One speaker as bytes: a short label, then the rows that a search reads, then everything else.
import CRC32 from 'crc-32';
import { concatBytes } from '../../core/arrays/bytes.js';
import { decodeFloat16, encodeFloat16, LARGEST_FLOAT16 } from '../../core/arrays/float16.js';
import type { FloatArray } from '../../core/arrays/matrix.js';
import { ARRAY_OF, bytesOf, dtypeOf, mapArrays, type Dtype } from '../../core/arrays/tensor.js';
import { decodeUtf8, encodeUtf8 } from '../../core/text/text.js';
import type { Enrolled } from '../scoring/systems.js';
import { checkWholeSpeaker, isTelephoneOnly, type Speaker } from './speaker.js';

/** What follows the label, in order: the rows in each band, and the rest. */
export type Part = 'own' | 'narrow' | 'rest';

/** All that is known of a speaker without reading the parts. */
export interface Label {
  readonly name: string;
  readonly recogniser: string;
  readonly recordings: number;
  readonly speechSeconds: number;
  /** `narrow` if all was heard by telephone, and `both` if there is a form for each band. */
  readonly bands: 'own' | 'narrow' | 'both';
  readonly ownChecksum: number;
  readonly narrowLength: number;
  readonly narrowChecksum: number;
  readonly restChecksum: number;
}

/** An entry's bytes, and the lengths of its label and of the own-band rows that follow it. */
export interface Payload {
  readonly labelLength: number;
  readonly rowsLength: number;
  readonly bytes: Uint8Array;
}

/** As a signed integer. */
export const crc32 = (bytes: Uint8Array, start = 0): number => CRC32.buf(bytes, start);

/** A speaker's arrays for each system, in the order in which they are stored. */
export const arraysOf = (systems: readonly Enrolled[]): FloatArray[] =>
  systems.flatMap(({ vectors, means, deviations }) =>
    means && deviations ? [vectors.data, means, deviations] : [vectors.data],
  );

const inStoredOrder = ({ vectors, means, deviations }: Enrolled): Enrolled => ({
  vectors,
  means,
  deviations,
});

const fitsFloat16 = (array: unknown): array is Float32Array =>
  array instanceof Float32Array && array.every((value) => Math.abs(value) <= LARGEST_FLOAT16);

/** The value with `{ $array: [dtype, length] }` for each array, and the arrays end to end. */
function takeArrays(value: unknown, isHalved = false): [unknown, Uint8Array] {
  const arrays: Uint8Array[] = [];
  const marked = mapArrays(value, (array) => {
    const halved = isHalved && fitsFloat16(array) ? encodeFloat16(array) : undefined;
    arrays.push(bytesOf(halved ?? array));
    return { $array: [halved ? 'float16' : dtypeOf(array), array.length] };
  });
  return [marked, concatBytes(arrays)];
}

/** The inverse, in place. The arrays share no memory with `bytes`. */
function putArrays(marked: unknown, bytes: Uint8Array): unknown {
  let at = 0;
  function visit(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    const fields = value as Record<string, unknown>;
    if (!fields.$array) {
      for (const key of Object.keys(fields)) fields[key] = visit(fields[key]);
      return fields;
    }
    const [dtype, length] = fields.$array as [Dtype, number];
    const Type = ARRAY_OF[dtype];
    const array = new Type(
      new Uint8Array(bytes.subarray(at, (at += length * Type.BYTES_PER_ELEMENT))).buffer,
    );
    return dtype === 'float16' ? decodeFloat16(array as Uint16Array) : array;
  }
  return visit(marked);
}

/** That warning names another person, whose name must go when they do. */
export const withoutOtherNames = ({ name, warnings, warningCodes }: Speaker): string[] =>
  warnings?.map((message, i) =>
    warningCodes?.[i] === 'like-another-speaker'
      ? `"${name}" sounded like someone who was enrolled already.`
      : message,
  );

function bandsOf(speaker: Speaker): Label['bands'] {
  if (isTelephoneOnly(speaker)) return 'narrow';
  return speaker.recordings.some(({ embeddings }) => embeddings?.narrow) ? 'both' : 'own';
}

/** With `isHalved`, the recordings are rounded to float16. */
export function encodeEntry(speaker: Speaker, isHalved = false): Payload {
  const { name, recogniser, speechSeconds, ...others } = speaker;
  const [enrolled, own] = takeArrays(speaker.enrolled.map((systems) => systems.map(inStoredOrder)));
  const [narrowEnrolled, narrow] = takeArrays(speaker.narrowEnrolled?.map(inStoredOrder));
  const [recordings, arrays] = takeArrays(speaker.recordings, isHalved);
  const record = { ...others, warnings: withoutOtherNames(speaker), enrolled, narrowEnrolled, recordings };
  const rest = concatBytes([encodeUtf8(`${JSON.stringify(record)}\n`), arrays]);
  const person = [name, recogniser, speaker.recordings.length, speechSeconds, bandsOf(speaker)];
  const label = encodeUtf8(
    JSON.stringify([...person, crc32(own), narrow.length, crc32(narrow), crc32(rest)]),
  );
  return {
    labelLength: label.length,
    rowsLength: own.length,
    bytes: concatBytes([label, own, narrow, rest]),
  };
}

let lastRecogniser = '';

export function decodeLabel(bytes: Uint8Array): Label {
  const fields = JSON.parse(decodeUtf8(bytes)) as never[];
  // One string then serves a whole gallery.
  if (fields[1] !== lastRecogniser) lastRecogniser = fields[1];
  return {
    name: fields[0],
    recogniser: lastRecogniser,
    recordings: fields[2],
    speechSeconds: fields[3],
    bands: fields[4],
    ownChecksum: fields[5],
    narrowLength: fields[6],
    narrowChecksum: fields[7],
    restChecksum: fields[8],
  };
}

export function decodeEntry(
  { name, recogniser, speechSeconds }: Label,
  readPart: (part: Part) => Uint8Array,
): Speaker {
  const rest = readPart('rest');
  const lineEnd = rest.indexOf(0x0a);
  const record = JSON.parse(decodeUtf8(rest.subarray(0, lineEnd))) as Speaker;
  putArrays(record.recordings, rest.subarray(lineEnd + 1));
  putArrays(record.enrolled, readPart('own'));
  putArrays(record.narrowEnrolled, readPart('narrow'));
  const speaker = { ...record, name, recogniser, speechSeconds };
  checkWholeSpeaker(speaker);
  return speaker;
}
