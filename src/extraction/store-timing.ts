// What a store says about the features that it holds.
import { SonorantError } from '../core/errors.js';
import { categoriesOf, findColumn } from '../core/text/table.js';
import type { FrameTiming } from '../corpus/alignments/frame-labels.js';
import { cellAt } from '../corpus/corpus.js';
import { frameTiming, type FeatureTiming } from '../features/spectra/framing.js';
import { featureSettings } from '../features/settings/presets.js';
import type { FeatureSettings } from '../features/settings/settings.js';
import type { Store } from '../store/store.js';

/** Holds each item's sample rate, where the settings name none. */
export const RATE_COLUMN = 'sample_rate';

/** The settings that made a store, or undefined if its features came from elsewhere. */
export function storeFeatureSettings({ provenance }: Pick<Store, 'provenance'>): FeatureSettings | undefined {
  return provenance.kind === 'features' ? featureSettings(provenance.settings as FeatureSettings) : undefined;
}

/** When the frames of one item fall, by default the first. Items differ only if their sample rates do. */
export function storeTiming(store: Store, index = 0): FeatureTiming {
  const settings = storeFeatureSettings(store);
  if (settings && !settings.speechOnly)
    return frameTiming(settings, Number(cellAt(store.table, RATE_COLUMN, index)));
  throw new SonorantError('bad-data', {
    where: store.path,
    problem: settings
      ? 'The store keeps only speech frames, so they have no times.'
      : 'The store does not say when its frames fall.',
    remedy: settings
      ? 'Extract it without `speechOnly`.'
      : 'Extract it with `extractFeatures`, or state the frame shift.',
  });
}

/** What made a store's frames. Units have those of the features that they stand for. */
export function featureProvenance(provenance: Store['provenance']): Store['provenance'] {
  return provenance.kind === 'units' ? ((provenance.source ?? {}) as Store['provenance']) : provenance;
}

/** The timing that all items of a store share, if Sonorant made its features. Null if it dropped frames. */
export function sharedTiming(store: Pick<Store, 'provenance' | 'table'>): FrameTiming | null | undefined {
  if ((store.provenance.units as { mergeRepeats: boolean } | undefined)?.mergeRepeats) return null;
  const settings = storeFeatureSettings({ provenance: featureProvenance(store.provenance) });
  if (!settings) return undefined;
  if (settings.speechOnly) return null;
  if (settings.sampleRate !== null) return frameTiming(settings);
  const rates = findColumn(store.table, RATE_COLUMN);
  if (!rates) return undefined;
  const [first, ...others] = categoriesOf(rates).names.map((rate) => frameTiming(settings, Number(rate)));
  const agree = others.every(
    (other) => other.frameShift === first.frameShift && other.firstCentre === first.firstCentre,
  );
  return agree ? first : undefined;
}
