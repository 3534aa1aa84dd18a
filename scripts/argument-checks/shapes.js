// From TypeScript's types to the shapes of src/core/arguments/shape.ts.
import ts from 'typescript';

const { TypeFlags } = ts;
const PRIMITIVES = [
  [TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never, 'any'],
  [TypeFlags.Undefined | TypeFlags.Void, 'undefined'],
  [TypeFlags.Null, 'null'],
  [TypeFlags.StringLike, 'string'],
  [TypeFlags.NumberLike, 'number'],
  [TypeFlags.BigIntLike, 'bigint'],
  [TypeFlags.BooleanLike, 'boolean'],
];
const LISTS = /^(Array|ReadonlyArray|ArrayLike|(Async)?(Iterable|Generator|IterableIterator))$/;
/** Deeper parts of data are only checked to be objects, which keeps a browser's download small. */
const DATA_DEPTH = 2;
/** Stands for the parameter's name inside options. */
const NESTED = Symbol('nested');

export const isOptional = (field) => (field.flags & ts.SymbolFlags.Optional) !== 0;
export const fieldsOf = (type) => type.getProperties().filter(({ name }) => !name.startsWith('__@'));
const primitiveOf = (type) => PRIMITIVES.find(([flags]) => type.flags & flags)?.[1];

export function nameOf(type) {
  const name = (type.aliasSymbol ?? type.symbol)?.name;
  return name && !/^(__.*|Pick|Omit|Partial|Required|Readonly|Record)$/.test(name) ? name : undefined;
}

/** Whether the language or a dependency declares it. */
export const isForeign = ({ symbol }) =>
  symbol !== undefined &&
  !symbol.name.startsWith('__') &&
  symbol.declarations.every((node) => node.getSourceFile().isDeclarationFile);

/** One shape for all of these. */
export function unionOf(shapes) {
  const distinct = [...new Map(shapes.flat().map((shape) => [JSON.stringify(shape), shape]))];
  // The compiler's own order depends on which types it met first.
  const alternatives = distinct.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, shape]) => shape);
  if (alternatives.includes('any')) return 'any';
  return alternatives.length === 1 ? alternatives[0] : alternatives;
}

const holdsData = (shape) => /"(typed array|function|object)"/.test(JSON.stringify(shape));

/** `results` is from results.js. Returns the function that makes a shape from a type and its parameter's name. */
export function shapeMaker(checker, results) {
  function fieldShapes(fields, label, depth) {
    return Object.fromEntries(
      fields.map((field) => {
        const shapes = [shapeOf(checker.getTypeOfSymbol(field), label, depth)].flat();
        return [
          field.name,
          unionOf(isOptional(field) ? shapes.filter((one) => one !== 'undefined') : shapes),
        ];
      }),
    );
  }

  /** Options have no keys but their own, whereas data may have any further ones. */
  function isOptions(type, label) {
    const fields = fieldsOf(type);
    if (/(Options|Settings)$/.test(nameOf(type) ?? '')) return true;
    if (label !== NESTED) return /^(options|work|overrides)$/.test(label) || fields.every(isOptional);
    // A group of plain settings, such as `shard: { index, count }`, but no model, state or result.
    const isGroup = !nameOf(type) || (fields.some(isOptional) && !results.producerOf(type));
    return isGroup && !holdsData(fieldShapes(fields, '', 0));
  }

  function recordShape(type, label, depth) {
    const required = fieldsOf(type).filter((field) => !isOptional(field));
    const common = { name: nameOf(type), from: results.producerOf(type) };
    if (depth === 0 && isOptions(type, label)) {
      return {
        ...common,
        required: required.length > 0 ? fieldShapes(required, NESTED, 0) : undefined,
        optional: fieldShapes(fieldsOf(type).filter(isOptional), NESTED, 0),
        results: results.passingFor(type),
      };
    }
    if (depth >= DATA_DEPTH || required.length === 0) return 'object';
    // `kind` only tells models apart, which each function does for itself.
    const telling = required.filter(({ name }) => name !== 'kind' || required.length === 1);
    return { ...common, required: fieldShapes(telling, '', depth + 1) };
  }

  const enclosingLists = new Set();
  function foreignShape(type, depth) {
    const { name } = type.symbol;
    if (/^Promise(Like)?$/.test(name)) return 'promise';
    if (/ArrayBuffer$/.test(name)) return 'ArrayBuffer';
    if (/\d+(Clamped)?Array$/.test(name)) return 'typed array';
    if (!LISTS.test(name)) return 'object';
    if (enclosingLists.has(type)) return 'list';
    enclosingLists.add(type);
    const each = shapeOf(checker.getTypeArguments(type)[0], '', depth);
    enclosingLists.delete(type);
    const list = each === 'any' ? 'list' : { each };
    // A string is an iterable of strings.
    return each === 'string' && !name.endsWith('Array') ? unionOf([list, 'string']) : list;
  }

  /** `depth` counts the levels of data above. */
  function shapeOf(type, label, depth = 0) {
    // An intersection with a primitive is a branded one.
    const primitive = (type.isIntersection() ? type.types : [type]).map(primitiveOf).find(Boolean);
    if (primitive) return primitive;
    if (type.flags & TypeFlags.Instantiable) {
      const constraint = checker.getBaseConstraintOfType(type);
      return constraint && constraint !== type ? shapeOf(constraint, label, depth) : 'any';
    }
    if (type.isUnion()) return unionOf(type.types.map((one) => shapeOf(one, label, depth)));
    if (type.getCallSignatures().length > 0) return 'function';
    if (checker.isTupleType(type)) return 'list';
    if (isForeign(type)) return foreignShape(type, depth);
    if (checker.getIndexInfosOfType(type).length > 0 || fieldsOf(type).length === 0) return 'object';
    return recordShape(type, label, depth);
  }

  return shapeOf;
}
