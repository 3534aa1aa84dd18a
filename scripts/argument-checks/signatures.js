// The signature of each exported function, as src/core/arguments/shape.ts defines it.
import { join } from 'node:path';
import ts from 'typescript';
import { isOurRecord, resultsOf } from './results.js';
import { fieldsOf, nameOf, shapeMaker, unionOf } from './shapes.js';

/** Here an ignored option puts a speaker on both sides of a split, or moves a threshold. */
const STRICT_FOLDER = /src\/(data\/splits|speakers\/recogniser|evaluation\/calibration)\//;
/** So many functions take these that they say nothing of which are alike. */
const COMMON_OPTIONS = ['seed', 'executor', 'signal', 'onEvent'];

/** The functions that an entry itself lists, by name. */
function functionsIn(checker, file) {
  return file.statements
    .filter(
      (statement) => ts.isExportDeclaration(statement) && statement.exportClause && !statement.isTypeOnly,
    )
    .flatMap(({ exportClause }) => exportClause.elements.filter(({ isTypeOnly }) => !isTypeOnly))
    .map(({ name }) => {
      const symbol = checker.getAliasedSymbol(checker.getSymbolAtLocation(name));
      return { name: name.text, calls: checker.getTypeOfSymbol(symbol).getCallSignatures() };
    })
    .filter(({ calls }) => calls.length > 0)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

const optionNames = ({ parameters }) =>
  Object.values(parameters)
    .flat()
    .flatMap((shape) => (shape.optional ? Object.keys({ ...shape.required, ...shape.optional }) : []));

/** What else a larger object of options may hold: the options of the functions that take at least half of these. */
function relatedOptions(own, allOptions) {
  const telling = own.filter((name) => !COMMON_OPTIONS.includes(name));
  const related = allOptions.filter((other) => {
    const common = telling.filter((name) => other.includes(name));
    // One plain word in common, such as `column`, may be chance.
    return 2 * common.length >= telling.length && (common.length > 1 || /[A-Z]/.test(common[0] ?? ''));
  });
  const names = related.flat().filter((name) => !COMMON_OPTIONS.includes(name));
  return [...new Set(['seed', ...names])].filter((name) => !own.includes(name)).sort();
}

/** For each entry, which is a path from `root`, its functions' signatures by name. */
export function signaturesOf(root, entries) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
  const { options } = ts.getParsedCommandLineOfConfigFile(
    join(root, 'tsconfig.json'),
    { incremental: false },
    host,
  );
  const program = ts.createProgram(
    entries.map((entry) => join(root, entry)),
    options,
  );
  const checker = program.getTypeChecker();
  const functions = entries.map((entry) => functionsIn(checker, program.getSourceFile(join(root, entry))));
  const shapeOf = shapeMaker(checker, resultsOf(checker, functions.flat()));

  /** A parameter that is taken apart has no name, so it goes by its type's. */
  function labelOf(parameter, index) {
    const node = parameter.valueDeclaration;
    if (!node?.name || ts.isIdentifier(node.name)) return parameter.name;
    const type =
      node.type && ts.isTypeReferenceNode(node.type) && nameOf(checker.getTypeFromTypeNode(node.type));
    if (node.initializer || /Options$/.test(type)) return 'options';
    return type ? type[0].toLowerCase() + type.slice(1) : `argument ${index + 1}`;
  }

  function parametersOf(calls) {
    const longest = calls.reduce((a, b) => (b.parameters.length > a.parameters.length ? b : a));
    const parameters = {};
    longest.parameters.forEach((named, i) => {
      const shapes = calls.map(({ parameters: { [i]: parameter } }) => {
        if (!parameter) return 'undefined';
        const shape = shapeOf(checker.getTypeOfSymbol(parameter), labelOf(parameter, i));
        const node = parameter.valueDeclaration;
        return node && checker.isOptionalParameter(node) ? unionOf([shape, 'undefined']) : shape;
      });
      const label = labelOf(named, i);
      parameters[label in parameters ? `${label} ${i + 1}` : label] = unionOf(shapes);
    });
    return {
      parameters,
      rest: longest.parameters.at(-1)?.valueDeclaration?.dotDotDotToken ? true : undefined,
    };
  }

  const strictOnes = [];
  function signatureOf(calls, isMethod = false) {
    const isAsync = calls.every((call) => call.getReturnType().symbol?.name === 'Promise');
    const signature = { ...parametersOf(calls), async: isAsync || undefined, strict: undefined };
    const file = calls[0].declaration?.getSourceFile().fileName;
    if (STRICT_FOLDER.test(file) && optionNames(signature).length > 0) strictOnes.push(signature);
    const result = checker.getAwaitedType(calls[0].getReturnType());
    if (isMethod || !result || !isOurRecord(result)) return signature;
    const methods = fieldsOf(result)
      .map((method) => [method.name, checker.getTypeOfSymbol(method).getCallSignatures()])
      .filter(([, overloads]) => overloads[0]?.parameters.length > 0);
    // Other objects, such as stores and datasets, are called for each item by the library itself.
    if (methods.some(([, overloads]) => overloads[0].parameters.some(({ name }) => name === 'options')))
      signature.methods = Object.fromEntries(
        methods.map(([name, overloads]) => [name, signatureOf(overloads, true)]),
      );
    return signature;
  }

  const tables = functions.map((list) =>
    Object.fromEntries(list.map(({ name, calls }) => [name, signatureOf(calls)])),
  );
  const allOptions = [...tables.flatMap(Object.values), ...strictOnes].map(optionNames);
  for (const signature of strictOnes) signature.strict = relatedOptions(optionNames(signature), allOptions);
  return tables;
}
