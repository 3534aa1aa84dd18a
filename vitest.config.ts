import { defineConfig } from 'vitest/config';

// test/package installs from the registry, so it runs apart: `npm run test:package`.
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'package' ? 'test/package/*.test.ts' : 'test/**/*.test.ts'],
    exclude: mode === 'package' ? [] : ['test/package/**'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: mode === 'package' ? 600_000 : 120_000,
    hookTimeout: mode === 'package' ? 600_000 : 180_000,
    maxConcurrency: 2,
  },
}));
