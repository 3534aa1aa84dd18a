import type { TextSource } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import type { TextColumn } from '../../core/text/table.js';
import { isKnownColumn, withStandardNames } from '../csv/column-names.js';
import { plainName, readCsv } from '../csv/csv-reader.js';
import { badManifest, rowCollector, type Listing } from '../listing/listing.js';
import { countsSamples } from './speechbrain.js';

/** pandas writes its index with no name, and calls it `Unnamed: 0` once it has read that back. */
const UNNAMED = /^(Unnamed: [\d.]+)?$/;

const MOST_TRAILING_UNNAMED = 100;

function isCommonVoice(header: readonly string[]): boolean {
  return ['client_id', 'path', 'sentence'].every((name) => header.includes(name));
}

const holdsOnlyDigits = ({ bytes }: TextColumn): boolean =>
  bytes.every((byte) => byte >= 0x30 && byte <= 0x39);

/** A CSV or TSV manifest, Common Voice's included. */
export function listCsv(source: TextSource): Listing {
  const { header, delimiter, rows } = readCsv(source, {
    isColumn: isKnownColumn,
    quotes: (names) => !(isCommonVoice(names) && /\.tsv(\.gz)?$/i.test(source.name)),
  });
  // Spreadsheets may save thousands of empty columns at the right.
  const width = Math.min(header.length, header.findLastIndex(Boolean) + 1 + MOST_TRAILING_UNNAMED);
  const names = header.slice(0, width).map((name, i) => (UNNAMED.test(name) ? `column ${i + 1}` : name));
  const recognised = header.some((name) => isKnownColumn(plainName(name)));
  const seen = new Set<string>();
  for (const name of names) {
    const key = isKnownColumn(plainName(name)) ? plainName(name) : name;
    if (seen.has(key) && recognised) {
      throw badManifest(source.name, `Two columns are called "${name}".`, 'Rename or remove one.');
    }
    seen.add(key);
  }

  const collector = rowCollector(source.name, 'row');
  for (const { row, cells } of rows) collector.add(row, names, cells);
  const { table, origin } = collector.finish();
  if (table.length === 0 && !recognised) {
    throw badManifest(
      source.name,
      'This is not a manifest.',
      'Give a header with "path", then a row for each file.',
    );
  }
  const unnamed = new Set(names.filter((name, i) => name !== header[i]));
  const columns = table.columns.filter((column) => !(unnamed.has(column.name) && holdsOnlyDigits(column)));
  const folder = files().path.dirname(source.name);
  const commonVoice = isCommonVoice(header);
  return {
    source: source.name,
    kind: commonVoice ? 'common-voice' : 'csv',
    table: withStandardNames({ length: table.length, columns }),
    origin,
    bases: commonVoice ? [files().path.join(folder, 'clips'), folder] : [folder],
    decimalComma: delimiter === ';',
    isInSamples: countsSamples({ length: table.length, columns }),
  };
}
