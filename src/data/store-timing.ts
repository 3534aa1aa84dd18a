import { categoriesOf, findColumn, textAt, type TextColumn } from '../core/table.js';
import type { FrameTiming } from '../corpus/alignments/frame-labels.js';
import { frameTiming } from '../features/framing.js';
import type { FeatureSettings } from '../features/settings.js';
import type { Store } from '../store/store.js';

/** The distinct texts of a column, without decoding a million cells that are all alike. */
function distinctIn(column: TextColumn): readonly string[] {
  const { bytes, offsets } = column;
  const width = offsets[1];
  let alike = bytes.length === width * (offsets.length - 1);
  for (let i = width; alike && i < bytes.length; i++) alike = bytes[i] === bytes[i - width];
  return alike ? [textAt(column, 0)] : categoriesOf(column).names;
}

/** The timing that all items of a store share, if Sonorant made its features and kept every frame. */
export function sharedTiming({ provenance, table }: Store): FrameTiming | undefined {
  const settings = provenance.kind === 'features' ? (provenance.settings as FeatureSettings) : undefined;
  if (!settings || settings.speechOnly) return undefined;
  if (settings.sampleRate !== null) return frameTiming(settings);
  const rates = findColumn(table, 'sample_rate');
  if (!rates) return undefined;
  const [first, ...others] = distinctIn(rates).map((rate) => frameTiming(settings, Number(rate)));
  const agree = others.every(
    (other) => other.frameShift === first.frameShift && other.firstCentre === first.firstCentre,
  );
  return agree ? first : undefined;
}
