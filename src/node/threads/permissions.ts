// What the threads of a queue worker may load and run. Every address passes through the platform, including
// those inside a task's input, such as EM steps and dataset recipes.
import { realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BUILT_IN } from '../../core/work/address.js';
import { SonorantError } from '../../core/errors.js';
import { installPlatform } from '../../core/platform.js';
import { onFile } from '../files/file-errors.js';
import { importAddress } from '../import-address.js';
import { runProgram } from '../run-program.js';

export interface Permissions {
  /** The user's modules, from `moduleFile`. */
  readonly modules: readonly string[];
  /** Whether a corpus may run shell commands. */
  readonly commands: boolean;
}

/** These layers start programs and install the platform, and hold no tasks. */
const CLOSED_LAYERS = /^(cli|server|node|core)\//i;

/** A module's one name, whether it was given by URL, by a relative path or through a link. */
export function moduleFile(module: string): string {
  return onFile(module, () => realpathSync(module.startsWith('file:') ? fileURLToPath(module) : module));
}

function isAllowed(module: string, modules: readonly string[]): boolean {
  if (module.startsWith(BUILT_IN)) return !CLOSED_LAYERS.test(module.slice(BUILT_IN.length));
  try {
    return (module.startsWith('file:') || isAbsolute(module)) && modules.includes(moduleFile(module));
  } catch {
    return false;
  }
}

// This error code is not one that `skipBad` skips, since the fault is not in any one item.
function refuse(what: string, flag: string): never {
  throw new SonorantError('executor', {
    problem: `A worker was not started with leave to ${what}.`,
    remedy: `Start every worker with ${flag}.`,
  });
}

export function restrictPlatform({ modules, commands }: Permissions): void {
  installPlatform({
    importAddress: (address) =>
      isAllowed(address.module, modules)
        ? importAddress(address)
        : refuse(`load ${address.module}`, '--module and the path of that file'),
    runProgram: (program, ...rest) =>
      commands || program === 'ffmpeg'
        ? runProgram(program, ...rest)
        : refuse('run the commands in a corpus', '--allow-commands'),
  });
}
