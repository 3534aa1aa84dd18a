import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Runs the built command line. */
export function sonorant(args: string[], options: { cwd?: string; env?: Record<string, string> } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}

/** Runs a command with --json, expects success, and returns its result. */
export function sonorantJson(args: string[], options: Parameters<typeof sonorant>[1] = {}) {
  const { status, stdout, stderr } = sonorant([...args, '--json'], options);
  if (status !== 0) throw new Error(`sonorant ${args.join(' ')} exited with ${status}:\n${stderr}`);
  return JSON.parse(stdout);
}
