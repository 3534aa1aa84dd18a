import { messageOf, SonorantError, type ErrorCode } from '../../core/errors.js';

const FULL = 'Free some space, then run the same command again.';
const PERMISSION = ['io', 'Permission was denied.', 'Change the permissions, or use another path.'] as const;

const BY_SYSTEM_CODE: Readonly<Record<string, readonly [ErrorCode, string, string]>> = {
  ENOENT: ['missing-file', 'There is no such file or folder.', 'Check the path.'],
  ENOTDIR: ['missing-file', 'Part of this path is a file, not a folder.', 'Check the path.'],
  EEXIST: ['conflict', 'A file is in the way of this folder.', 'Move it, or use another path.'],
  EISDIR: ['bad-file', 'This is a folder, not a file.', 'Name a file.'],
  EACCES: PERMISSION,
  EPERM: PERMISSION,
  EROFS: ['io', 'The file system is read-only.', 'Use another path.'],
  ENOSPC: ['limit', 'The disk is full.', FULL],
  EDQUOT: ['limit', 'The disk quota is used up.', FULL],
  EFBIG: ['limit', 'The file has reached the largest size allowed.', 'Raise the limit, or use another disk.'],
  EMFILE: ['limit', 'Too many files are open.', 'Raise the limit with `ulimit -n`.'],
  ELOOP: ['io', 'Its links form a loop.', 'Remove or correct the link.'],
  ENAMETOOLONG: ['io', 'The name is too long.', 'Use a shorter path.'],
};

export function systemCodeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The system's refusal as an error that names `path`. */
export function fileError(path: string, cause: unknown): SonorantError {
  if (cause instanceof SonorantError) return cause;
  const [code, problem, remedy] = BY_SYSTEM_CODE[systemCodeOf(cause) ?? ''] ?? [
    'io',
    `The system reports: ${messageOf(cause)}.`,
    'Check the path and the disk.',
  ];
  return new SonorantError(code, { where: path, problem, remedy, cause });
}

/** Runs a file operation, and reports its failure as `fileError` does. */
export function onFile<Result>(path: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (cause) {
    throw fileError(path, cause);
  }
}
