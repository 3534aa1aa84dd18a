import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** A file that does any of this gets a process of its own. The rest share two, and so their compiled code. */
const CHANGES_GLOBAL_STATE = /\bvi\.|installPlatform|process\.(chdir|env\.\w+ =)/;

const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((name) => `test/${name.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts') && !path.startsWith('test/package/'));

const project = (name: string, isolate: boolean) => ({
  extends: true as const,
  test: {
    name,
    isolate,
    include: files.filter((path) => CHANGES_GLOBAL_STATE.test(readFileSync(path, 'utf8')) === isolate),
  },
});

// test/package installs from the registry, so it runs apart: `npm run test:package`.
export default defineConfig(({ mode }) => ({
  test: {
    setupFiles: ['test/support/setup.ts'],
    maxConcurrency: 2,
    ...(mode === 'package'
      ? { include: ['test/package/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 }
      : {
          projects: [project('together', false), project('apart', true)],
          testTimeout: 120_000,
          hookTimeout: 180_000,
          maxWorkers: '100%',
        }),
  },
}));
