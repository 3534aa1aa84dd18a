import type { AugmentSettings } from '../audio/augment.js';
import { findColumn } from '../core/table.js';
import type { FrameTiming } from '../corpus/alignments/frame-labels.js';
import { frameTiming } from '../features/framing.js';
import type { FeatureSettings } from '../features/settings.js';
import type { Store } from '../store/store.js';
import { classesIn } from './item-classes.js';

/** The timing that all items of a store share, if Sonorant made its features. Null if it dropped or moved frames. */
export function sharedTiming({ provenance, table }: Store): FrameTiming | null | undefined {
  const settings = provenance.kind === 'features' ? (provenance.settings as FeatureSettings) : undefined;
  if (!settings) return undefined;
  const augment = provenance.augment as { settings: readonly AugmentSettings[] } | undefined;
  if (settings.speechOnly || augment?.settings.some(({ speed }) => speed)) return null;
  if (settings.sampleRate !== null) return frameTiming(settings);
  const rates = findColumn(table, 'sample_rate');
  if (!rates) return undefined;
  const [first, ...others] = classesIn(rates).names.map((rate) => frameTiming(settings, Number(rate)));
  const agree = others.every(
    (other) => other.frameShift === first.frameShift && other.firstCentre === first.firstCentre,
  );
  return agree ? first : undefined;
}
