/**
 * Items by position. `get` keeps no state: the same index and epoch always give the same item, because every
 * random draw is keyed by them. So resuming is a position, sharding is a stride, and threads change nothing.
 */
export interface Dataset<Item> {
  readonly length: number;
  get(index: number, epoch: number): Item | Promise<Item>;
}
