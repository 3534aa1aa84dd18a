import type { Allocate } from '../core/work/shared-zeros.js';

/**
 * `prepare`, remembered for as long as its model lives. Models are immutable, so it cannot go stale. The first
 * caller chooses the memory.
 */
export function preparedOnce<Model extends object, Prepared>(
  prepare: (model: Model, allocate?: Allocate) => Prepared,
): typeof prepare {
  const known = new WeakMap<Model, Prepared>();
  return (model, allocate) => {
    const prepared = known.get(model) ?? prepare(model, allocate);
    known.set(model, prepared);
    return prepared;
  };
}
