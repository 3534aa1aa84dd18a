import type * as BullMq from 'bullmq';
import type { Redis } from 'ioredis';
import { messageOf, SonorantError } from '../../core/errors.js';
import { systemCodeOf } from '../files/file-errors.js';
import type { ServerAddress } from './server-address.js';

const CONNECT_MILLISECONDS = 10_000;
const RECONNECT_MILLISECONDS = 500;

export interface Connection {
  readonly bullmq: typeof BullMq;
  /** Reconnects for as long as it takes, and holds commands until then. */
  readonly redis: Redis;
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

/** What the server or the network said. A server may quote the command that carried the password. */
export function complaintOf(error: unknown, { options }: ServerAddress): string {
  const text = (messageOf(error) || String(systemCodeOf(error))).trim().replace(/\.$/, '');
  return options.password ? text.replaceAll(options.password, '***') : text;
}

// The client's own error holds the command's arguments, so it is not kept as the cause.
function connectionFailure(error: unknown, address: ServerAddress): SonorantError {
  const complaint = complaintOf(error, address);
  const isPassword = /NOAUTH|WRONGPASS|invalid password/i.test(messageOf(error));
  const isCertificate = /certificate|ssl|tls/i.test(complaint);
  return new SonorantError('executor', {
    where: address.shown,
    problem: isPassword
      ? `The queue server ${address.options.password ? 'refused the user or password' : 'wants a password'}.`
      : `The queue server cannot be reached (${complaint}).`,
    remedy: isPassword
      ? 'Give it in SONORANT_QUEUE_PASSWORD, or in the URL.'
      : isCertificate
        ? 'Check that it serves TLS, and check SONORANT_QUEUE_CA, SONORANT_QUEUE_CERT and SONORANT_QUEUE_KEY.'
        : 'Start redis-server there, and check the host, the port and whether it needs rediss://.',
  });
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

/** Connects, or fails at once: only a server that has answered before is worth waiting for. */
export async function connect(address: ServerAddress): Promise<Connection> {
  const [bullmq, Client] = await loadPackages();
  const redis = new Client({
    ...address.options,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MILLISECONDS,
    disconnectTimeout: 100,
  });
  const answered = new Promise<string>((resolve, reject) => {
    redis.on('error', reject).once('close', () => reject(new Error('it closed the connection')));
    redis.ping().then(resolve, reject);
  });
  try {
    if (await within(CONNECT_MILLISECONDS, answered)) return { bullmq, redis };
    throw new Error('it does not answer');
  } catch (error) {
    redis.disconnect();
    throw connectionFailure(error, address);
  }
}
