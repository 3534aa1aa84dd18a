import { readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import nodePath from 'node:path';
import type { FileInfo, Files } from '../../core/io/files.js';
import { compareText } from '../../core/text/text.js';
import { onFile, systemCodeOf } from './file-errors.js';
import { createFile, renameDurably } from './file-sink.js';
import { openFile } from './file-source.js';
import { makeFolder } from './links.js';
import { lockFolder } from './lock.js';
import { createOutput } from './output-ledger.js';

function stat(path: string): FileInfo | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'special';
    return { kind, size: stats.size, modified: stats.mtimeMs, changed: stats.ctimeMs, inode: stats.ino };
  } catch (error) {
    if (systemCodeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const nodeFiles: Files = {
  open: (path) => openFile(path, false),
  map: (path) => openFile(path, true),
  create: (path) => createFile(path),
  createOutput,
  stat: (path) => onFile(path, () => stat(path)),
  list: (folder) => onFile(folder, () => readdirSync(folder).sort(compareText)),
  makeFolder: (path) => onFile(path, () => makeFolder(path)),
  rename: (from, to) => onFile(to, () => renameDurably(from, to)),
  remove: (path) => onFile(path, () => rmSync(path, { recursive: true, force: true })),
  lock: lockFolder,
  realPath: (path) => onFile(path, () => realpathSync(path)),
  path: nodePath,
};
