// Writes dist/bundled/: the command line and its threads as one file, whose modules run when first imported. Node
// spends longer on finding and linking some hundreds of files than most commands do on their work.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const source = join(root, 'src');
const bundled = join(root, 'dist', 'bundled');
const SCRIPTS = ['cli/start', 'node/threads/thread-worker', 'node/recogniser-thread'];

const nameOf = (path) => relative(source, path).replaceAll('\\', '/').replace(/\.ts$/, '');
const texts = new Map(
  readdirSync(source, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => [nameOf(join(source, name)), readFileSync(join(source, name), 'utf8')]),
);
/** Tasks, EM steps and datasets are addressed by their module's URL. The outer layers use theirs to find files too. */
const addressed = [...texts.keys()].filter((name) =>
  (/^(cli|node|core)\//.test(name) ? /^export .*defineTask\(import\.meta\.url/m : /import\.meta\.url/).test(
    texts.get(name),
  ),
);

const OWN_MODULES = `
const modules = new Map([${[...addressed, ...SCRIPTS].map((name) => `['${name}', () => import('../${name}.js')]`)}]);
export const importOwn = (path) => modules.get(path)?.() ?? Promise.reject(new Error('it is not a module of Sonorant'));
export const threadScript = (name) => 'dist/bundled/' + name.split('/').pop() + '.mjs';`;

/** Node has loaded these before the command starts. */
const isLoadedAlready = (name) => /^node:(fs|path|os|url|util|events|module)$/.test(name);

/** A bundler would hoist these, and so load every package at every start. */
function withLazyPackages(text) {
  const imports = /^import (?!type )(\w+)?(?:, )?(?:\{([^}]*)\})? from '([^.][^']*)';$/gm;
  return text.replace(imports, (whole, main, named = '', from) => {
    if (isLoadedAlready(from)) return whole;
    const others = named.replace(/\btype \w+( as \w+)?,?/g, '').replaceAll(' as ', ': ');
    return `const { ${main ? `default: ${main}, ` : ''}${others} } = await import('${from}');`;
  });
}

/** A dataset's fingerprint and address hold its function's name, which a bundler changes if it is not unique. */
function withFixedNames(text) {
  const exported = [...text.matchAll(/^export (?:const|(?:async )?function\*?) (\w+)/gm)].map(
    ([, name]) => name,
  );
  const naming = (name) =>
    `if (typeof ${name} === 'function') Object.defineProperty(${name}, 'name', { value: '${name}' });`;
  return text + exported.map(naming).join('\n');
}

function asBundled(name) {
  if (name === 'node/own-modules') return OWN_MODULES;
  const text = withLazyPackages(texts.get(name));
  return (
    (addressed.includes(name) ? withFixedNames(text) : text)
      // Each module keeps the URL that it has in dist/.
      .replace(/import\.meta\.url(?![.`])/g, `ownUrl('${name}')`)
      // The commands are imported by a pattern, which must match their sources.
      .replace(/(import\(`\.\/[^`]*)\.js`/g, '$1.ts`')
  );
}

const { metafile } = await build({
  entryPoints: [join(source, 'node', 'own-modules.ts')],
  outfile: join(bundled, 'sonorant.mjs'),
  bundle: true,
  metafile: true,
  format: 'esm',
  platform: 'node',
  target: 'es2023',
  packages: 'external',
  ignoreAnnotations: true,
  minifyWhitespace: true,
  lineLimit: 200,
  banner: { js: "const ownUrl = (name) => new URL('../' + name + '.js', import.meta.url).href;" },
  logLevel: 'warning',
  plugins: [
    {
      name: 'sonorant',
      setup: ({ onLoad }) =>
        onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: asBundled(nameOf(path)), loader: 'ts' })),
    },
  ],
});
const eager = Object.values(metafile.outputs)[0].imports.find(
  ({ kind, path }) => kind === 'import-statement' && !isLoadedAlready(path),
);
if (eager) throw new Error(`Every command would load ${eager.path}. Import it by name.`);

for (const script of SCRIPTS) {
  const text = `import { importOwn } from './sonorant.mjs';\nexport default (await importOwn('${script}')).default;\n`;
  writeFileSync(join(bundled, `${basename(script)}.mjs`), text);
}
