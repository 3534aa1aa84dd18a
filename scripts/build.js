// Brings a checkout up to date: dependencies, the addon, the embedded WebAssembly, and dist/ with its bundles.
// Prints to stderr only, because `npm start` and `npm pack` own stdout.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const compiler = 'node_modules/typescript/bin/tsc';

function node(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function installDependencies() {
  if (existsSync(compiler)) return;
  const npm = process.env.npm_execpath;
  if (!npm) {
    console.error('The dependencies are missing. Run `npm run build`, which installs them.');
    process.exit(1);
  }
  console.error('Installing dependencies.');
  node(npm, 'ci', '--include=dev', '--ignore-scripts', '--global=false');
}

// A module rather than a fetched file, so that no bundler needs a setting for it.
function embedWasm() {
  const path = 'src/numeric/wasm-binary.ts';
  const base64 = readFileSync('kernels/sonorant.wasm').toString('base64');
  const source = `// Generated from kernels/sonorant.wasm.\nexport const WASM_BASE64: string = '${base64}';\n`;
  if (!existsSync(path) || readFileSync(path, 'utf8') !== source) writeFileSync(path, source);
}

function compile() {
  const stamp = 'dist/.tsbuildinfo';
  const sources = readdirSync('src', { recursive: true }).map((name) => join('src', name));
  const inputs = [...sources, 'tsconfig.json', 'tsconfig.build.json', 'scripts/bundle.js'];
  const builtAt = existsSync(stamp) ? statSync(stamp).mtimeMs : 0;
  if (inputs.every((path) => statSync(path).mtimeMs < builtAt)) return;
  node(compiler, '-p', 'tsconfig.build.json');
  node('scripts/bundle.js');
  writeFileSync(stamp, readFileSync(stamp));
  for (const name of readdirSync('dist', { recursive: true })) {
    const source = join('src', name.replace(/\.(d\.ts|js)$/, '.ts'));
    if (source.endsWith('.ts') && !existsSync(source)) rmSync(join('dist', name));
  }
  chmodSync('dist/cli/main.js', 0o755);
}

installDependencies();
node('scripts/build-addon.js');
embedWasm();
compile();
