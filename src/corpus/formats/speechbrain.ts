// SpeechBrain's manifests name their files in `wav`, and count `start` and `stop` in samples.
import { textAt, type Table } from '../../core/text/table.js';
import { plainName } from '../csv/csv-reader.js';
import { fieldsOf, type Fields } from './json-records.js';

/** With no duration to compare, a span of more than this is no number of seconds. */
const LONGEST_SEGMENT_SECONDS = 1000;

/** A record whose audio is `{ file, start, stop }`, with those as fields of its own. Others come back as they are. */
export function withoutNestedAudio(fields: Fields): Fields {
  const name = Object.keys(fields).find((key) => /^(wav|audio|sig|file_?path|path)$/i.test(key)) ?? '';
  const { [name]: audio, ...others } = fields;
  const { file, ...times } = fieldsOf(audio);
  const isTime = ([key, value]: [string, unknown]): boolean =>
    /^(start|stop)$/.test(key) && Number.isInteger(value);
  if (typeof file !== 'string' || !Object.entries(times).every(isTime)) return fields;
  const { start = 0, stop = start } = times;
  return { ...others, path: file, ...(Object.keys(times).length > 0 && { start, stop }) };
}

/** A count of samples as a spreadsheet may save it, or NaN. */
export function parseSamples(cell: string): number {
  // Three zeros after a mark may be thousands.
  const whole = /^(\d+(?:\s\d{3})*)(?:[.,]00?)?$/.exec(cell)?.[1];
  return Number(whole?.replace(/\s/g, ''));
}

/** Whether a row has no times: both are empty, or -1. */
export const isWholeFile = (start: string, stop: string): boolean =>
  start === stop && /^(-1(\.0)?)?$/.test(start);

/** Whether a table has SpeechBrain's columns, and whole numbers in them that are too large for seconds. */
export function countsSamples({ length, columns }: Table): boolean {
  const [id, wav, starts, stops, durations] = [
    /^id$/,
    /^wav$/,
    /^start$/,
    /^stop$/,
    /^(duration|length)$/,
  ].map((name) => columns.find((column) => name.test(plainName(column.name))));
  if (!wav || !starts || !stops) return false;
  let isTooLong = false;
  let isMilliseconds = true;
  for (let row = 0; row < length; row++) {
    if (isWholeFile(textAt(starts, row), textAt(stops, row))) continue;
    const span = parseSamples(textAt(stops, row)) - parseSamples(textAt(starts, row));
    if (Number.isNaN(span)) return false;
    // The duration is the segment's in some recipes, and its file's in others.
    const duration = durations ? Number(textAt(durations, row).replace(',', '.')) : 0;
    isTooLong ||= duration > 0 ? span > 2 * duration + 2 : span > LONGEST_SEGMENT_SECONDS && id !== undefined;
    isMilliseconds &&= Math.abs(span - 1000 * duration) <= 10;
  }
  return isTooLong && !isMilliseconds;
}
