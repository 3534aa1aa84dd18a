// Runs the kernel tests on another build of the addon. Needs Linux and gcc.
//   sanitizers  under AddressSanitizer and UBSan, on every native variant that this processor supports
//   arm64       cross-compiled, under qemu-user
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const mode = process.argv[2];
const folder = resolve('node_modules/.cache/kernels', String(mode));
const addon = join(folder, 'sonorant.node');

/** These hold each kernel against a plain twin or a known answer. The rest are too slow to emulate. */
const EMULATED_TESTS = [
  'test/audio/augment.test.ts',
  'test/audio/read-audio.test.ts',
  'test/audio/resample.test.ts',
  'test/features/kernels.test.ts',
  'test/models/factors.test.ts',
  'test/models/mixture-kernels.test.ts',
  'test/numeric/dtw.test.ts',
  'test/numeric/linear.test.ts',
  'test/numeric/samples.test.ts',
];

function buildAddon(environment) {
  const env = { ...process.env, ...environment, SONORANT_ADDON_DIR: folder };
  execFileSync(process.execPath, ['scripts/build-addon.js'], { env, stdio: 'inherit' });
  if (!existsSync(addon)) process.exit(1);
}

function sanitizers() {
  const checks = '-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all';
  buildAddon({ CC: 'gcc', CFLAGS: `-O1 -g1 -fno-omit-frame-pointer ${checks}` });
  const files = readdirSync('test', { recursive: true })
    .map((name) => join('test', name))
    .filter(
      (path) => path.endsWith('.test.ts') && readFileSync(path, 'utf8').includes('describeEachVariant('),
    );
  const env = {
    SONORANT_ADDON_DIR: folder,
    SONORANT_KERNELS: 'baseline', // so that an addon that does not load is an error
    LD_PRELOAD: execFileSync('gcc', ['-print-file-name=libasan.so'], { encoding: 'utf8' }).trim(),
    // Node frees little at exit, and V8 uses SIGSEGV for WebAssembly's bounds checks.
    ASAN_OPTIONS: 'detect_leaks=0:handle_segv=0:malloc_context_size=0',
  };
  return { files, variants: 'avx512|avx2|baseline', env };
}

function arm64() {
  const compiler = 'aarch64-linux-gnu-gcc';
  buildAddon({ CC: compiler });
  const headers = createRequire(import.meta.url)('node-api-headers').include_dir;
  const host = join(folder, 'pipe-host');
  const compile = ['-O2', '-rdynamic', '-I', headers, 'test/kernels/pipe-host.c', '-ldl', '-o', host];
  execFileSync(compiler, compile, { stdio: 'inherit' });
  execFileSync('qemu-aarch64', ['--version']);
  const command = ['qemu-aarch64', '-cpu', 'cortex-a72', '-L', '/usr/aarch64-linux-gnu', host, addon];
  return {
    files: EMULATED_TESTS,
    variants: 'arm64',
    env: { SONORANT_TEST_ARM64_HOST: JSON.stringify(command) },
  };
}

const prepare = new Map(Object.entries({ sanitizers, arm64 })).get(mode);
if (!prepare) {
  console.error('Usage: node scripts/check-kernels.js sanitizers|arm64');
  process.exit(1);
}
const { files, variants, env } = prepare();
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--reporter', './scripts/tally-reporter.js'];
const { status } = spawnSync(process.execPath, [...vitest, ...files, '-t', ` on (${variants}) `], {
  env: { ...process.env, ...env },
  stdio: 'inherit',
});
process.exit(status ?? 1);
