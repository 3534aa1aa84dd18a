import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { describe } from 'vitest';
import { peerEnvironment, peersFolder } from '../../scripts/peers-folder.js';

/** A path inside the shared test data. */
export function shared(...parts: string[]) {
  return resolve(process.env.SONORANT_TEST_DATA ?? '../shared', ...parts);
}

export function findProgram(name: string) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

function isMissing(need: string) {
  if (need === 'shared') return !existsSync(shared('data'));
  if (need === 'peers') return !existsSync(join(peersFolder, 'sonorant-packages.txt'));
  return !findProgram(need);
}

/**
 * A suite that needs 'shared' (the test data), 'peers' (`npm run peers`) or programs on PATH. Without them it
 * skips and says so, or under SONORANT_FORBID_SKIPS fails. Touch what is needed only inside tests and hooks.
 */
export function describeWith(needs: string[], name: string, suite: () => void) {
  const missing = needs.filter(isMissing).join(' and ');
  if (!missing) return describe(name, suite);
  if (process.env.SONORANT_FORBID_SKIPS) throw new Error(`"${name}" needs ${missing}, and may not skip.`);
  process.stderr.write(`Skipping "${name}": it needs ${missing}.\n`);
  return describe.skip(`${name} (needs ${missing})`, suite);
}

/** Runs a program of the peers' environment, such as `copy-feats`, and returns its output. */
export function runPeer(program: string, args: string[], options: { cwd?: string; input?: Uint8Array } = {}) {
  return execFileSync(join(peersFolder, 'bin', program), args, {
    ...options,
    env: peerEnvironment(),
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: 'pipe',
  });
}

/** Runs Python with NumPy and the other peers. `args` are `sys.argv[1:]`. */
export function python(source: string, ...args: string[]) {
  return runPeer('python', ['-c', source, ...args]);
}
