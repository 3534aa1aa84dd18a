import { existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SonorantError } from '../../core/errors.js';

/** Where a write to `path` should go. Writing through a link keeps the link, even if its target is yet to be made. */
export function throughLinks(path: string): string {
  // This throws on a loop of links, so the recursion ends.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  // Another thread may have made it since.
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const target = resolve(realpathSync(dirname(path)), readlinkSync(path));
  if (existsSync(dirname(target))) return throughLinks(target);
  // Making it could fill the disk beneath a mount point.
  throw new SonorantError('missing-file', {
    where: path,
    problem: `This is a link to ${target}, whose folder does not exist.`,
    remedy: 'Make or mount that folder, or remove the link.',
  });
}

/** Makes a folder and those above it, through any links among them. */
export function makeFolder(path: string): void {
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) makeFolder(parent);
  // With a closing slash, the system would look past the link.
  mkdirSync(throughLinks(join(parent, basename(path))), { recursive: true });
}
