// What this process may use. Node 20 counts the cores that it may run on, but ignores a container's CPU quota.
import { existsSync, readFileSync, statfsSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { checkNumber } from '../core/options.js';

/** A thread's engine, code and working arrays. */
const BYTES_A_THREAD = 200e6;

function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
}

/** `max`, -1 and a missing file all mean no limit. */
const limitOf = (text: string | undefined): number => (Number(text) > 0 ? Number(text) : Infinity);

/**
 * The folders of this process's control group and of its ancestors, whose limits all apply. Inside a container
 * only the last may exist. Version 2 has one tree, and version 1 a tree for each controller.
 */
function groupFolders(root: string, controller: string): string[] {
  return readText(join(root, 'proc/self/cgroup'))
    .split('\n')
    .flatMap((line) => {
      const [, controllers, path] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
      if (controllers === undefined || (controllers && !controllers.split(',').includes(controller)))
        return [];
      const parts = path.split('/').filter(Boolean);
      const tree = join(root, 'sys/fs/cgroup', controllers && controller);
      return [tree, ...parts.map((_, i) => join(tree, ...parts.slice(0, i + 1)))];
    });
}

/** The cores' worth of time and the bytes that Linux control groups allow. Infinity where they set no limit. */
export function containerLimits(root = '/'): { cores: number; memory: number } {
  const cores = groupFolders(root, 'cpu').map((folder) => {
    const read = (name: string): string => readText(join(folder, name));
    const [quota, period] = (
      read('cpu.max') || `${read('cpu.cfs_quota_us')} ${read('cpu.cfs_period_us')}`
    ).split(' ');
    return limitOf(quota) / (Number(period) || 1);
  });
  const memory = groupFolders(root, 'memory').map((folder) =>
    limitOf(readText(join(folder, 'memory.max')) || readText(join(folder, 'memory.limit_in_bytes'))),
  );
  return { cores: Math.min(...cores), memory: Math.min(...memory) };
}

/** Bytes: SONORANT_MEMORY_GB if it is set, or else the least of the machine's and the container's. */
export function memoryLimit(): number {
  const stated = process.env.SONORANT_MEMORY_GB;
  if (stated) return 1e9 * checkNumber('SONORANT_MEMORY_GB', Number(stated), 0.001);
  return Math.min(totalmem(), containerLimits().memory);
}

export function defaultThreads(cores = containerLimits().cores, memory = memoryLimit()): number {
  return Math.max(Math.min(availableParallelism(), Math.ceil(cores), Math.floor(memory / BYTES_A_THREAD)), 1);
}

/** Infinity where the file system does not say. */
export function freeDisk(path: string): number {
  let existing = resolve(path);
  while (!existsSync(existing) && dirname(existing) !== existing) existing = dirname(existing);
  try {
    const { blocks, bavail, bsize } = statfsSync(existing);
    return blocks > 0 ? bavail * bsize : Infinity;
  } catch {
    return Infinity;
  }
}
