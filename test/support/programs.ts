import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLI } from './cli.js';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

type Options = { cwd?: string; env?: NodeJS.ProcessEnv };

/** Runs a program without blocking, so that tests can overlap. */
export function attempt(program: string, args: string[], options: Options = {}) {
  return new Promise<{ failed: boolean; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(program, args, { ...options, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, stdout, stderr: stderr || (error?.message ?? '') }),
    );
    child.stdin?.end();
  });
}

/** Its standard output. A failure throws with all that it printed. */
export async function succeed(program: string, args: string[], options: Options = {}) {
  const { failed, stdout, stderr } = await attempt(program, args, options);
  if (failed) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout.slice(-4000)}\n${stderr}`);
  return stdout;
}

/** Makes this checkout a folder's `sonorant` package, and returns the folder that holds the command. */
export function linkCheckout(folder: string) {
  const commands = join(folder, 'node_modules', '.bin');
  mkdirSync(commands, { recursive: true });
  symlinkSync(CHECKOUT, join(folder, 'node_modules', 'sonorant'));
  symlinkSync(CLI, join(commands, 'sonorant'));
  return commands;
}
