// What the exported functions return, which is what users have at hand to pass on.
import ts from 'typescript';
import { fieldsOf, isForeign, isOptional, nameOf } from './shapes.js';

export const isOurRecord = (type) =>
  (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0 && !isForeign(type);
const namesOf = (fields) => fields.map(({ name }) => name);
const requiredOf = (type) => namesOf(fieldsOf(type).filter((field) => !isOptional(field)));

/** `functions` have a `name` and call signatures, `calls`. */
export function resultsOf(checker, functions) {
  const returned = functions
    .map(({ name, calls }) => ({ name, type: checker.getAwaitedType(calls[0].getReturnType()) }))
    .filter(({ type }) => isOurRecord(type));
  const parts = returned.flatMap(({ type }) =>
    fieldsOf(type).map((field) => checker.getNonNullableType(checker.getTypeOfSymbol(field))),
  );
  const plain = [...new Set([...returned.map(({ type }) => type), ...parts.filter(isOurRecord)])].filter(
    (type) =>
      fieldsOf(type).every((field) => checker.getTypeOfSymbol(field).getCallSignatures().length === 0),
  );

  /** The function to name as the way to get this type: the one that is named after it, or the only one. */
  function producerOf(type) {
    if (!nameOf(type)) return undefined;
    const hasSameKeys = (other) =>
      requiredOf(type).length > 1 && String(requiredOf(other)) === String(requiredOf(type));
    const makers = returned.filter((one) => nameOf(one.type) === nameOf(type) || hasSameKeys(one.type));
    const names = [type, ...makers.map((one) => one.type)].map(nameOf).filter(Boolean).join('|');
    const fitting = returned.filter(
      (one) => makers.includes(one) || checker.isTypeAssignableTo(one.type, type),
    );
    for (const pattern of ['#', '#From.*', '(read|open|load|thread)#', 'store#']) {
      const named = fitting.find(({ name }) =>
        new RegExp(`^${pattern.replace('#', `(${names})`)}$`, 'i').test(name),
      );
      if (named) return named.name;
    }
    return makers.length === 1 && nameOf(makers[0].type) === nameOf(type) ? makers[0].name : undefined;
  }

  /** The keys of the larger results that TypeScript takes as these options, by more than a chance name in common. */
  function passingFor(options) {
    const keys = namesOf(fieldsOf(options));
    const lists = plain
      .filter((result) => {
        const common = namesOf(fieldsOf(result)).filter((name) => keys.includes(name));
        return (
          common.length > 1 &&
          common.length < fieldsOf(result).length &&
          checker.isTypeAssignableTo(result, options)
        );
      })
      .map((result) => [requiredOf(result), namesOf(fieldsOf(result).filter(isOptional))])
      .filter(([always]) => always.length > 0);
    return lists.length > 0 ? [...new Map(lists.map((list) => [String(list), list])).values()] : undefined;
  }

  return { producerOf, passingFor };
}
