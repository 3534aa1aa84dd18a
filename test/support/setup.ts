import { setFlagsFromString } from 'node:v8';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { inlineExecutor } from '../../src/core/work/executor.js';
import { installPlatform } from '../../src/core/platform.js';
import '../../src/node/install.js';
import { endFile } from './scratch.js';

afterAll(endFile);

// Tests of threads name their executor; the others need not pay for starting one.
installPlatform({ defaultExecutor: () => inlineExecutor });
fc.configureGlobal({ seed: Number(process.env.SONORANT_TEST_SEED ?? 1), numRuns: 50 });
// Long jobs run WebAssembly as V8's optimiser compiles it, which short tests would otherwise never reach.
setFlagsFromString('--no-liftoff');
