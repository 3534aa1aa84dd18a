/** `prepare`, remembered for as long as its model lives. Models are immutable, so it cannot go stale. */
export function preparedOnce<Model extends object, Prepared>(
  prepare: (model: Model) => Prepared,
): (model: Model) => Prepared {
  const known = new WeakMap<Model, Prepared>();
  return (model) => {
    const prepared = known.get(model) ?? prepare(model);
    known.set(model, prepared);
    return prepared;
  };
}
