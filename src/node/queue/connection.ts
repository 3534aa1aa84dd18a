import { setTimeout as sleep } from 'node:timers/promises';
import type * as BullMq from 'bullmq';
import type { Redis } from 'ioredis';
import { SonorantError } from '../../core/errors.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { systemCodeOf } from '../files/file-errors.js';
import { probe } from './protocol.js';
import type { ServerAddress } from './server-address.js';
import { isBusy, serverFailure } from './server-errors.js';

const CONNECT_MILLISECONDS = 10_000;
const RECONNECT_MILLISECONDS = 500;

export interface Connection {
  readonly bullmq: typeof BullMq;
  /** Reconnects for as long as it takes, and holds commands until then. */
  readonly redis: Redis;
  /** For each of BullMQ's classes. */
  readonly settings: BullMq.QueueBaseOptions;
}

async function loadPackages(): Promise<[typeof BullMq, typeof Redis]> {
  try {
    const [bullmq, ioredis] = await Promise.all([import('bullmq'), import('ioredis')]);
    return [bullmq, ioredis.Redis];
  } catch (cause) {
    if (systemCodeOf(cause) !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new SonorantError('unsupported', {
      problem: 'A queue needs the optional packages bullmq and ioredis.',
      remedy: 'Install them beside Sonorant: npm install bullmq ioredis',
      cause,
    });
  }
}

/** The promise's value, or undefined if it takes longer than this. */
export async function within<Value>(
  milliseconds: number,
  promise: Promise<Value>,
): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, milliseconds, undefined)));
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits while the server loads its data. Rejects if it refuses the kind of thing that a queue does. */
async function probeWhenLoaded(redis: Redis): Promise<true> {
  try {
    await probe(redis);
    return true;
  } catch (error) {
    if (!isBusy(error)) throw error;
    await sleep(RECONNECT_MILLISECONDS);
    return probeWhenLoaded(redis);
  }
}

async function warnOfEviction(redis: Redis, address: ServerAddress, work: WorkOptions): Promise<void> {
  // The user may lack INFO, which counts as dangerous.
  const memory =
    (await within(
      CONNECT_MILLISECONDS,
      redis.info('memory').catch(() => ''),
    )) ?? '';
  if (!/^maxmemory:[1-9]/m.test(memory) || /^maxmemory_policy:noeviction/m.test(memory)) return;
  warn(
    work,
    `${address.shown} drops keys when it is full, which loses jobs. Set its maxmemory-policy to noeviction.`,
  );
}

/** Connects, or fails at once: only a server that has answered before is worth waiting for. */
export async function connect(address: ServerAddress, work: WorkOptions): Promise<Connection> {
  const [bullmq, Client] = await loadPackages();
  const redis = new Client({
    ...address.options,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MILLISECONDS,
    disconnectTimeout: 100,
    // This check and BullMQ's of the version both need INFO, and BullMQ spins for ever if its own fails.
    enableReadyCheck: false,
  });
  const answered = new Promise<true>((resolve, reject) => {
    redis.on('error', reject).once('close', () => reject(new Error('it closed the connection')));
    probeWhenLoaded(redis).then(resolve, reject);
  });
  try {
    if (!(await within(CONNECT_MILLISECONDS, answered))) throw new Error('it does not answer');
    await warnOfEviction(redis, address, work);
    return { bullmq, redis, settings: { connection: redis, skipVersionCheck: true } };
  } catch (error) {
    redis.disconnect();
    throw serverFailure(error, address);
  }
}
