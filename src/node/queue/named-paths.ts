import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';

const MOST_FOLDERS = 8;

/** A sample of the existing absolute paths in plain data: the first in each of a few folders. */
export function namedPaths(value: unknown): string[] {
  const byFolder = new Map<string, string>();
  const seen = new Set<object>();
  function visit(part: unknown): void {
    if (byFolder.size === MOST_FOLDERS) return;
    if (typeof part === 'string' && isAbsolute(part) && !byFolder.has(dirname(part)))
      byFolder.set(dirname(part), part);
    if (typeof part !== 'object' || part === null || ArrayBuffer.isView(part) || seen.has(part)) return;
    seen.add(part);
    Object.values(part).forEach(visit);
  }
  visit(value);
  return [...byFolder.values()].filter((path) => existsSync(path));
}
