import { dirname, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled, type Executor } from '../../core/work/executor.js';
import type { DeviceOption, WorkEvent, WorkOptions } from '../../core/work/work.js';
import { loadAddon, REBUILD_ADVICE } from '../../node/addon.js';
import { threadExecutor } from '../../node/threads/thread-executor.js';
import { DEVICES, resolveDevice } from '../../numeric/onnx/device.js';
import { wholeNumber } from './flags.js';
import { untilInterrupted } from '../interrupt.js';
import { progressDisplay } from '../progress.js';
import { tuneEngine } from '../tune-engine.js';

export interface WorkFlags extends DeviceOption {
  readonly threads?: number;
  readonly queue?: string;
  readonly queueFolder?: string;
  readonly queueWait?: number;
  /** The command's output, if it has one. */
  readonly out?: string;
}

export function threadsFlag(): Option {
  return new Option('--threads <n>', 'threads to use (default: one for each core)').argParser(wholeNumber(1));
}

export function deviceFlag(): Option {
  const help =
    "where networks and a GMM's posteriors run; gpu is cuda if installed, else webgpu (default: cpu)";
  return new Option('--device <name>', help).choices(DEVICES);
}

/** Adds the flags of every heavy command. */
export function addWorkFlags(command: Command): Command {
  return command
    .addOption(threadsFlag())
    .option('--queue <url>', 'use the workers of this Redis server, such as redis://head')
    .option('--queue-folder <folder>', "a shared folder for the queue's files (default: beside the output)")
    .option(
      '--queue-wait <seconds>',
      'wait this long for a worker or a lost server (default: 60)',
      wholeNumber(),
    );
}

async function executorFor(flags: WorkFlags, onEvent: (event: WorkEvent) => void): Promise<Executor> {
  const { queue, queueFolder, queueWait, out = '-' } = flags;
  if (queue !== undefined) {
    const { queueExecutor } = await import('../../node/queue/queue-executor.js');
    const folder = queueFolder ?? (out === '-' ? undefined : dirname(resolve(out)));
    return queueExecutor(queue, { folder, wait: queueWait, threads: flags.threads, onEvent });
  }
  if (queueFolder === undefined && queueWait === undefined) return threadExecutor(flags.threads);
  throw new SonorantError('bad-option', {
    problem: '--queue-folder and --queue-wait need a queue.',
    remedy: 'Add --queue with the URL of a Redis server.',
  });
}

/** Runs a command's job with the executor that its flags ask for, progress on stderr, and Ctrl-C. */
export function withWork<Result>(
  flags: WorkFlags,
  job: (work: WorkOptions) => Promise<Result>,
): Promise<Result> {
  tuneEngine();
  const display = progressDisplay();
  const { onEvent } = display;
  if (!process.env.SONORANT_KERNELS && process.platform !== 'win32' && !loadAddon()) {
    const message = `The native kernels are not built, so the slower WebAssembly ones run. ${REBUILD_ADVICE}`;
    onEvent({ type: 'note', message });
  }
  return untilInterrupted(
    async (signal) => {
      const executor = await executorFor(flags, onEvent);
      try {
        const device = await resolveDevice({ device: flags.device, executor });
        if (device) onEvent({ type: 'note', message: `The device is ${device}.` });
        return await job({ executor, signal, onEvent, ...(device && { device }) });
      } catch (error) {
        // Ctrl-C also kills the job's child programs. Report the cancellation, not their failure.
        throwIfCancelled(signal);
        throw error;
      } finally {
        display.close();
        await executor.close();
      }
    },
    () => display.close(),
  );
}
