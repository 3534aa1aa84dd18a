// Builds kernels/sonorant.wasm with clang and lld. With --check, fails if the committed file is stale.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const kernels = fileURLToPath(new URL('../kernels', import.meta.url));
const committed = join(kernels, 'sonorant.wasm');
const scratch = mkdtempSync(join(tmpdir(), 'sonorant-wasm-'));
try {
  const object = join(scratch, 'kernels.o');
  const built = join(scratch, 'sonorant.wasm');
  const compile = [
    '--target=wasm32',
    '-std=gnu11',
    '-O2',
    '-msimd128',
    '-mbulk-memory',
    '-mnontrapping-fptoint',
  ];
  const strict = ['-ffreestanding', '-fno-math-errno', '-Wall', '-Wextra', '-Werror'];
  const link = [
    '--no-entry',
    '--strip-all',
    '--export=__heap_base',
    '--stack-first',
    '-z',
    'stack-size=262144',
  ];
  execFileSync('clang', [...compile, ...strict, '-c', 'kernels.c', '-o', object], {
    cwd: kernels,
    stdio: 'inherit',
  });
  execFileSync('wasm-ld', [...link, object, '-o', built], { stdio: 'inherit' });
  const bytes = readFileSync(built);
  if (!process.argv.includes('--check')) writeFileSync(committed, bytes);
  else if (!bytes.equals(readFileSync(committed))) {
    console.error('kernels/sonorant.wasm is stale. Run `npm run build:wasm` and commit the result.');
    process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
