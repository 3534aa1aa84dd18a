// Compiles the Node-API addon. It never fails an install: without the addon, WebAssembly takes over.
// The compiler is called directly, so no Python and no download of Node's headers is needed.
import { execFile, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const root = fileURLToPath(new URL('..', import.meta.url));
const kernels = join(root, 'kernels');
const folder =
  process.env.SONORANT_ADDON_DIR ?? join(root, 'prebuilds', `${process.platform}-${process.arch}`);
const addon = join(folder, 'sonorant.node');
const stampFile = join(folder, 'sources.sha256');

const [compiler, ...compilerArguments] = (process.env.CC || 'cc').trim().split(/\s+/);
const userFlags = (process.env.CFLAGS ?? '').split(/\s+/).filter(Boolean);
// With builtins, GCC turns short vector copies into calls of memmove.
const flags = [
  '-std=gnu11',
  '-O3',
  '-fno-builtin',
  '-fPIC',
  '-fvisibility=hidden',
  '-fno-math-errno',
  '-ffp-contract=fast',
];
const avx2 = ['-mavx2', '-mfma', '-mbmi2', '-mlzcnt'];
const x64Variants = { avx2, avx512: [...avx2, '-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl'] };

function hashSources() {
  const hash = createHash('sha256').update(JSON.stringify([flags, userFlags, x64Variants]));
  for (const name of fs.readdirSync(kernels).sort()) {
    if (/\.[ch]$/.test(name)) hash.update(fs.readFileSync(join(kernels, name)));
  }
  return hash.digest('hex');
}

function isCurrent(stamp) {
  if (!fs.existsSync(stampFile) || fs.readFileSync(stampFile, 'utf8') !== stamp) return false;
  // A packed build can be for another C library than this machine's.
  return spawnSync(process.execPath, ['-e', 'require(process.argv[1])', addon]).status === 0;
}

async function build(stamp) {
  const headers = createRequire(import.meta.url)('node-api-headers').include_dir;
  const cc = (...args) =>
    promisify(execFile)(compiler, [...compilerArguments, ...flags, ...userFlags, ...args]);
  // The compiler's target decides, not this machine's, so that CC may be a cross-compiler.
  const isX64 = /^(x86_64|amd64)/.test((await cc('-dumpmachine')).stdout);
  const variants = { baseline: [], ...(isX64 && x64Variants) };
  fs.mkdirSync(folder, { recursive: true });
  const scratch = fs.mkdtempSync(join(folder, 'objects-'));
  try {
    const objects = await Promise.all(
      Object.entries(variants).map(async ([name, instructions]) => {
        const object = join(scratch, `${name}.o`);
        await cc(...instructions, `-DVARIANT=${name}`, '-c', join(kernels, 'kernels.c'), '-o', object);
        return object;
      }),
    );
    const link = process.platform === 'darwin' ? ['-bundle', '-undefined', 'dynamic_lookup'] : ['-shared'];
    const built = join(scratch, 'sonorant.node');
    await cc(...link, '-I', headers, join(kernels, 'addon.c'), ...objects, '-o', built);
    fs.renameSync(built, addon);
    fs.writeFileSync(stampFile, stamp);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

// MSVC lacks the vector extensions.
if (process.platform !== 'win32') {
  try {
    const stamp = hashSources();
    if (!isCurrent(stamp)) {
      fs.rmSync(addon, { force: true });
      await build(stamp);
    }
  } catch (error) {
    const reason =
      error.code === 'ENOENT' ? `no C compiler named "${compiler}"` : error.stderr || error.message;
    console.error(`The native kernels were not built, so Sonorant will use WebAssembly: ${reason}`);
  }
}
