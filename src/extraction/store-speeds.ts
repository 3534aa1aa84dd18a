import { drawnSpeed } from '../audio/augment/speed.js';
import { keyedRandom } from '../core/random.js';
import { cellAt } from '../corpus/corpus.js';
import type { Store } from '../store/store.js';
import type { ListedCopies } from './features/augmented-copies.js';
import { featureProvenance } from './store-timing.js';

/** In a joined store, whose parts were augmented in different ways, this column has each item's speed. */
export const SPEED_COLUMN = 'speed_factor';

/** How many times faster than its recording each item is. Undefined if the store has no copies at other speeds. */
export function storeSpeeds(
  store: Pick<Store, 'provenance' | 'table'>,
): ((index: number) => number) | undefined {
  const { table } = store;
  const provenance = featureProvenance(store.provenance);
  if (store.provenance.speedColumn ?? provenance.speedColumn)
    return (index) => Number(cellAt(table, SPEED_COLUMN, index));
  const augment = provenance.augment as ListedCopies | undefined;
  if (!augment?.settings.some(({ speed }) => speed)) return undefined;
  // The draws of the extraction are made again, so stores of every release have their speeds.
  return (index) => {
    const copy = Number(cellAt(table, 'copy', index));
    if (copy === 0) return 1;
    const random = keyedRandom(augment.seed, 'augmented copy', cellAt(table, 'original', index), copy);
    return drawnSpeed(augment.settings[(copy - 1) % augment.settings.length], random);
  };
}
