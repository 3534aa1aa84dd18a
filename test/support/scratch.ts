import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const pending: (() => unknown)[] = [];

/** For support modules, which are loaded once for many test files and so cannot call `afterAll`. */
export const afterFile = (undo: () => unknown) => void pending.push(undo);

export function endFile() {
  for (const undo of pending.splice(0).reverse()) undo();
}

/** An empty folder that is removed when the test file ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'sonorant-test-'));
  afterFile(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
