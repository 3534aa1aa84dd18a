import type { TextOptions, TextSource } from '../../core/io/text-file.js';
import { withStandardNames } from '../csv/column-names.js';
import { recipeBases, rowCollector, type Listing } from '../listing/listing.js';
import { cellOf, jsonRecords } from './json-records.js';
import { isLhotse, listLhotse } from './lhotse.js';
import { countsSamples, withoutNestedAudio } from './speechbrain.js';

/** A manifest with an object for each utterance, as NeMo, Hugging Face, SpeechBrain and Lhotse write. */
export function listJson(source: TextSource, options: TextOptions): Listing {
  const [first] = jsonRecords(source).records;
  if (first && isLhotse(first.fields)) return listLhotse(source, options);
  const { unit, records } = jsonRecords(source);
  const collector = rowCollector(source.name, unit);
  let isNested = false;
  for (const { number, fields } of records) {
    const flat = withoutNestedAudio(fields);
    isNested ||= flat !== fields && 'stop' in flat && !('stop' in fields);
    collector.add(number, Object.keys(flat), Object.values(flat).map(cellOf));
  }
  const { table, origin } = collector.finish();
  return {
    source: source.name,
    kind: 'json',
    table: withStandardNames(table),
    origin,
    bases: recipeBases(source.name),
    isInSamples: isNested || countsSamples(table),
  };
}
