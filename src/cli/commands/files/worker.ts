import type { Command } from 'commander';
import { counted, formatCount } from '../../../core/text/text.js';
import { defaultThreads } from '../../../node/limits.js';
import { moduleFile } from '../../../node/threads/permissions.js';
import { serveQueue } from '../../../node/queue/queue-worker.js';
import { parseServerAddress } from '../../../node/queue/server-address.js';
import { addExamples, jsonFlag, wholeNumber } from '../../flags/flags.js';
import { untilInterrupted } from '../../interrupt.js';
import { tuneEngine } from '../../tune-engine.js';
import { printResult, type JsonFlag } from '../../print.js';
import { progressDisplay } from '../../progress.js';
import { threadsFlag } from '../../flags/work-flags.js';

interface Flags extends JsonFlag {
  readonly queue: string;
  readonly threads?: number;
  readonly module?: readonly string[];
  readonly allowCommands?: boolean;
  readonly lease: number;
}

async function serve(flags: Flags): Promise<void> {
  const { threads = defaultThreads(), module = [], allowCommands = false, lease } = flags;
  const address = parseServerAddress(flags.queue);
  const permissions = { modules: module.map(moduleFile), commands: allowCommands };
  const { onEvent } = progressDisplay();
  tuneEngine();
  const served = await untilInterrupted((signal) =>
    serveQueue(address, { threads, permissions, lease, signal, onEvent }),
  );
  printResult(flags, served, () => [
    `Completed ${counted(served.completed, 'task')}; ${formatCount(served.failed)} failed.`,
  ]);
}

export function define(command: Command): void {
  command
    .requiredOption('--queue <url>', 'the Redis or Valkey server: redis://HOST[:PORT], or rediss:// for TLS')
    .addOption(threadsFlag())
    .option('--module <files...>', 'your own modules that tasks may load (default: none)')
    .option('--allow-commands', "run the shell commands in a Kaldi directory's wav.scp")
    .option('--lease <seconds>', "silence after which this worker's tasks go to others", wholeNumber(1), 15)
    .addOption(jsonFlag())
    .action(serve);
  addExamples(command, {
    'sonorant worker --queue redis://head': 'On each machine; then add the same --queue to any heavy command',
    'SONORANT_QUEUE_PASSWORD=… sonorant worker --queue rediss://head:6380': 'With a password and TLS',
    'sonorant worker --queue redis://head --module my-model.js': 'Also run the EM steps that you wrote',
  });
}
