// A stream of bytes through memory that Python shares with this process. The system would take longer to pass
// stored features through a socket than it takes to batch them. python/sonorant/_ring.py is the other end.
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { systemCodeOf } from '../node/files/file-errors.js';
import { loadAddon } from '../node/addon.js';

export interface RingOffer {
  readonly descriptor: number;
  /** Device and inode. Under a wrapper such as ssh, the descriptor is closed or is another file. */
  readonly identity: string;
  /** The ring's size is a multiple of this. Standard input brings a byte each time that so much has been read. */
  readonly partBytes: number;
}

/** Resolves once the parts may be overwritten. */
export type WriteParts = (parts: readonly Uint8Array[]) => Promise<unknown>;

function mapOffered({ descriptor, identity }: RingOffer): ArrayBuffer | undefined {
  try {
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    return identity === `${dev}:${ino}` ? loadAddon()?.mapFile(descriptor, true) : undefined;
  } catch (error) {
    if (systemCodeOf(error) === 'EBADF') return undefined;
    throw error;
  }
}

/** `notify` gets the total written so far, in 8 bytes. Undefined if the memory cannot be mapped here. */
export function ringWriter(offer: RingOffer, notify: WriteParts): WriteParts | undefined {
  const memory = mapOffered(offer);
  if (!memory) return undefined;
  const ring = new Uint8Array(memory);
  let [written, announced, room] = [0, 0, ring.length];
  process.stdin.on('data', (receipts: Buffer) => (room += receipts.length * offer.partBytes));

  async function announce(): Promise<void> {
    if (written === announced) return;
    announced = written;
    await notify([new Uint8Array(BigUint64Array.of(BigInt(written)).buffer)]);
  }

  return async (parts) => {
    for (let rest of parts) {
      while (rest.length > 0) {
        if (room === 0) await announce();
        if (room === 0) await once(process.stdin, 'data');
        const at = written % ring.length;
        const count = Math.min(rest.length, room, ring.length - at);
        ring.set(rest.subarray(0, count), at);
        rest = rest.subarray(count);
        written += count;
        room -= count;
      }
    }
    await announce();
  };
}
