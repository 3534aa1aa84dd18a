// What a coordinator and its workers agree on. Redis only hands out jobs and says who is there; inputs and
// results are files, so losing the server loses nothing.
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import type { Address } from '../../core/work/executor.js';
import type { KernelVariant } from '../../numeric/kernel-set.js';

export const QUEUE_NAME = 'sonorant';
/** How many times a task is started, whether it fails or its worker dies. */
export const ATTEMPTS = 3;

export interface JobData {
  readonly version: string;
  readonly variant: KernelVariant;
  /** Native kernels of one name round differently on different processor families. */
  readonly architecture: string;
  readonly task: Address;
  /** The run's exchange folder. */
  readonly folder: string;
  /** Names this one task of this one run, and so its model and shard. Both of its files carry it. */
  readonly stamp: string;
  /** Some paths in the input that the coordinator can see, and so the worker must. */
  readonly paths: readonly string[];
}

export const inputPath = ({ folder, stamp }: JobData): string => join(folder, `${stamp}.input`);
export const resultPath = ({ folder, stamp }: JobData): string => join(folder, `${stamp}.result`);

export interface WorkerCard {
  readonly threads: number;
  readonly architecture: string;
  readonly variants: readonly KernelVariant[];
}

const ROSTER_KEY = 'sonorant:workers';
const cardKey = (id: string): string => `${ROSTER_KEY}:${id}`;

/** Writes by script under both of our prefixes, which a full server, a replica, a cluster or a narrow ACL refuses. */
export async function probe(redis: Redis): Promise<void> {
  const script = "for _, key in ipairs(KEYS) do redis.call('set', key, '', 'PX', 1000) end";
  await redis.eval(script, 2, 'sonorant:probe', `bull:${QUEUE_NAME}:probe`);
}

/** Lists a worker for the next `milliseconds`, by the server's clock. */
export async function signIn(
  redis: Redis,
  id: string,
  card: WorkerCard,
  milliseconds: number,
): Promise<void> {
  // The card comes first, so that no reader strikes the worker off.
  await Promise.all([
    redis.set(cardKey(id), JSON.stringify(card), 'PX', milliseconds),
    redis.sadd(ROSTER_KEY, id),
  ]);
}

export async function signOut(redis: Redis, id: string): Promise<void> {
  await Promise.all([redis.del(cardKey(id)), redis.srem(ROSTER_KEY, id)]);
}

/** The live workers. Removes those whose lease has expired. */
export async function readRoster(redis: Redis): Promise<WorkerCard[]> {
  const ids = await redis.smembers(ROSTER_KEY);
  const cards = ids.length > 0 ? await redis.mget(ids.map(cardKey)) : [];
  const dead = ids.filter((_, i) => cards[i] === null);
  if (dead.length > 0) await redis.srem(ROSTER_KEY, dead);
  return cards.flatMap((card) => (card === null ? [] : [JSON.parse(card) as WorkerCard]));
}
