import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { SonorantError } from '../../core/errors.js';
import { onFile, systemCodeOf } from './file-errors.js';
import { makeFolder } from './links.js';

// Each would-be writer leaves a claim named after itself, then looks for others. Of two that race, at least
// one sees the other, and no live claim is ever removed, which a single lock file cannot promise.
const CLAIM = /^\.sonorant-lock-(\d+)-(\d+)-[0-9a-f]+@(.*)$/;
const HEARTBEAT_MILLISECONDS = 5_000;
/** A claim from another machine is dead once its heartbeat has stopped for this long. */
const SILENCE_MILLISECONDS = 120_000;
const ATTEMPTS = 4;

const thisHost = (): string => encodeURIComponent(hostname());

/** When a process started, which tells it from a later one with its number. '0' where that is unknown. */
function startOf(pid: number): string {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
    return fields[0] === 'Z' ? 'ended' : fields[19];
  } catch {
    return '0';
  }
}

function isAlive(claim: string, pid: number, start: string, host: string): boolean {
  if (host !== thisHost()) {
    const touched = statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Date.now() - touched < SILENCE_MILLISECONDS;
  }
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (systemCodeOf(error) === 'ESRCH') return false;
  }
  return [start, '0'].includes(startOf(pid));
}

/** Describes another live writer, if there is one. Clears dead claims. */
function findRival(folder: string, own?: string): string | undefined {
  for (const name of readdirSync(folder)) {
    const [, pid, start, host] = CLAIM.exec(name) ?? [];
    if (!pid || name === own) continue;
    if (isAlive(join(folder, name), Number(pid), start, host)) return `Process ${pid} on ${host}`;
    rmSync(join(folder, name), { force: true });
  }
  return undefined;
}

export function isLocked(folder: string): boolean {
  return findRival(folder) !== undefined;
}

function leaveClaim(folder: string, claim: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      makeFolder(folder);
      return writeFileSync(claim, '');
    } catch (error) {
      // The last writer of a file removes the empty folder as it leaves.
      if (systemCodeOf(error) !== 'ENOENT' || attempt === 100) throw error;
    }
  }
}

/** Makes this process the one writer of a folder, which is created if need be. Returns the release. */
export function lockFolder(folder: string): () => void {
  const own = `.sonorant-lock-${process.pid}-${startOf(process.pid)}-${randomBytes(4).toString('hex')}@${thisHost()}`;
  const claim = join(folder, own);
  for (let attempt = 1; ; attempt++) {
    const rival = onFile(folder, () => {
      leaveClaim(folder, claim);
      return findRival(folder, own);
    });
    if (!rival) break;
    rmSync(claim, { force: true });
    if (attempt === ATTEMPTS) {
      throw new SonorantError('conflict', {
        where: folder,
        problem: `${rival} is writing here.`,
        remedy: 'Wait for it to finish, or choose another output.',
        reason: 'locked',
      });
    }
    // If two writers start together, both withdraw, and retry after different delays.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + randomBytes(1)[0] / 8);
  }
  const heartbeat = setInterval(() => {
    try {
      utimesSync(claim, new Date(), new Date());
    } catch {
      // The folder is gone, which the next write will report.
    }
  }, HEARTBEAT_MILLISECONDS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(claim, { force: true });
  };
}
