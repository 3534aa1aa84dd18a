// What a user's program or script can name. make.js records it for a release, and the tests for this checkout.
import ts from 'typescript';

/** Modules that `describeExports` needs in its program. */
export const ENTRY_MODULES = {
  'portable.mts': "export * from 'sonorant';",
  'node.mts': "export * from 'sonorant/node';",
};

/** A type's own fields, with `?` after the optional ones, and the strings of a union, in quotes. */
function membersOf(program, type) {
  const isOurs = ({ declarations = [] }) =>
    !declarations.some((declaration) => program.isSourceFileDefaultLibrary(declaration.getSourceFile()));
  const members = (type.isUnion() ? type.types : [type]).flatMap((part) => {
    if (part.isStringLiteral()) return [`'${part.value}'`];
    const fields = part.getProperties().filter((field) => isOurs(field) && /^[a-z]\w*$/i.test(field.name));
    return fields.map(({ name, flags }) => (flags & ts.SymbolFlags.Optional ? `${name}?` : name));
  });
  return [...new Set(members)].sort();
}

/** By name: a value's number of required arguments, or a type's members between spaces. */
export function describeExports(program, module) {
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(module)));
  const described = exported.map((alias) => {
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    if (!(symbol.flags & ts.SymbolFlags.Value))
      return [alias.name, membersOf(program, checker.getDeclaredTypeOfSymbol(symbol)).join(' ')];
    const signatures = checker.getTypeOfSymbol(symbol).getCallSignatures();
    return [alias.name, signatures.length && Math.min(...signatures.map((one) => one.minArgumentCount))];
  });
  return Object.fromEntries(described.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Every command that does a job, by its words, such as `train gmm`. */
export async function commandsOf(buildProgram) {
  const found = {};
  const add = (command, words) =>
    command.commands.length > 0
      ? command.commands.forEach((below) => add(below, `${words} ${below.name()}`))
      : (found[words] = command);
  for (const name of (await buildProgram()).commands.map((command) => command.name())) {
    const { commands } = await buildProgram(name);
    add(
      commands.find((command) => command.name() === name),
      name,
    );
  }
  return found;
}

/** A command's arguments and flags as words: `<file>`, `[files...]`, `--json`, `--seed=`, `--pad=zero|wrap`, `--out=!`. */
export function usageOf({ registeredArguments, options }) {
  const places = registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  const flags = options.map(
    ({ long, required, argChoices = [], mandatory }) =>
      long + (required ? `=${argChoices.join('|')}` : '') + (mandatory ? '!' : ''),
  );
  return [...places, ...flags];
}
