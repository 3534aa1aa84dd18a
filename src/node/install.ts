// Importing this gives the portable code Node's files, threads and native kernels.
import { createHash } from 'node:crypto';
import type { Executor } from '../core/work/executor.js';
import { installPlatform } from '../core/platform.js';
import { useKernels } from '../numeric/kernels.js';
import { loadAddon, loadKernels } from './addon.js';
import { importAddress } from './import-address.js';
import { freeDisk, memoryLimit } from './limits.js';
import { nodeFiles } from './files/node-files.js';
import { runProgram } from './run-program.js';
import { threadExecutor } from './threads/thread-executor.js';
import { unzeroedBytes } from './unzeroed-bytes.js';

let sharedThreads: Executor | undefined;

installPlatform({
  files: nodeFiles,
  createSha256: () => createHash('sha256'),
  runProgram,
  onLargeArray: (bytes) => loadAddon()?.useHugePages(bytes),
  unzeroedBytes,
  memoryLimit,
  freeDisk,
  defaultExecutor: () => (sharedThreads ??= threadExecutor()),
  importAddress,
});
useKernels(loadKernels);
