import type { TextColumn } from '../../core/text/table.js';

/** How items are divided among shards. Both must depend on the data alone. */
export interface ShardSizing {
  /** An item's share of a shard, which should be under a second's work. 1/256 by default. */
  readonly costOf?: (index: number) => number;
  /** Whether an item is cheaper in the same task as the one before it, as segments of one recording are. */
  readonly joinsPrevious?: (index: number) => boolean;
}

const DEFAULT_COST = 1 / 256;
const LEAST_COST = 0.6;
const MOST_COST = 2;
const MOST_JOINED_COST = 8;
const MOST_ITEMS = 1 << 16;

/** FNV-1a with a final mix, from 0 to 2^32. */
function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let i = start; i < end; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/**
 * The item after each shard's last. Shards cost 1 on average, and end where an id's hash says so, so that
 * adding or removing an item moves only the boundaries near it (content-defined chunking).
 */
export function planShards({ bytes, offsets }: TextColumn, { costOf, joinsPrevious }: ShardSizing): number[] {
  const count = offsets.length - 1;
  const ends: number[] = [];
  let cost = 0;
  let isDue = false;
  for (let index = 0; index < count; index++) {
    const own = costOf?.(index) ?? DEFAULT_COST;
    const draw = hashBytes(bytes, offsets[index], offsets[index + 1]) / 2 ** 32;
    cost += own;
    isDue ||= cost >= MOST_COST || (cost >= LEAST_COST && draw < own / (1 - LEAST_COST));
    const isForced =
      index + 1 === count || cost >= MOST_JOINED_COST || index + 1 - (ends.at(-1) ?? 0) >= MOST_ITEMS;
    if (!isForced && (!isDue || joinsPrevious?.(index + 1))) continue;
    ends.push(index + 1);
    cost = 0;
    isDue = false;
  }
  return ends;
}
