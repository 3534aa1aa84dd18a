import type { Command } from 'commander';
import type { WorkOptions } from '../core/work.js';
import { loadAddon, REBUILD_ADVICE } from '../node/addon.js';
import { threadExecutor } from '../node/thread-executor.js';
import { wholeNumber } from './flags.js';
import { progressDisplay } from './progress.js';

export interface WorkFlags {
  readonly threads?: number;
}

/** Adds the flags of every heavy command. */
export function addWorkFlags(command: Command): Command {
  return command.option('--threads <n>', 'threads to use (default: one for each core)', wholeNumber(1));
}

/** Runs a command's job with the executor that its flags ask for, progress on stderr, and Ctrl-C. */
export async function withWork<Result>(
  flags: WorkFlags,
  job: (work: WorkOptions) => Promise<Result>,
): Promise<Result> {
  const display = progressDisplay();
  if (!process.env.SONORANT_KERNELS && process.platform !== 'win32' && !loadAddon()) {
    const message = `The native kernels are not built, so the slower WebAssembly ones run. ${REBUILD_ADVICE}`;
    display.onEvent({ type: 'note', message });
  }
  const executor = threadExecutor(flags.threads);
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    return await job({ executor, signal: controller.signal, onEvent: display.onEvent });
  } finally {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    display.close();
    await executor.close();
  }
}
