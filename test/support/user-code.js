// Type-checks code as a user would write it, importing `sonorant` by name.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** A strict program of these modules, by file name, against the source of a checkout. */
export function userProgram(modules, checkout = CHECKOUT) {
  const entry = (path) => [join(checkout, 'src', `${path}.ts`)];
  const options = {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    types: ['node'],
    typeRoots: [join(CHECKOUT, 'node_modules', '@types')],
    paths: {
      sonorant: entry('index'),
      'sonorant/node': entry('node/index'),
      'sonorant/*': entry('node/entries/*'),
    },
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  // As in the published declarations, the checks of arguments are left out.
  host.readFile = (path) => modules[path] ?? readFile(path)?.replace(/^\/\*\* @internal \*\/.*/gm, '');
  return ts.createProgram(Object.keys(modules), options, host);
}

/** The errors in the user's modules, as the compiler prints them. */
export function typeErrors(program) {
  const host = ts.createCompilerHost({});
  return program
    .getRootFileNames()
    .map((name) => program.getSourceFile(name))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map((diagnostic) => ts.formatDiagnostic(diagnostic, host).trim());
}
