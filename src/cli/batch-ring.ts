// A stream of bytes through memory that Python shares with this process. The system would take longer to pass
// stored features through a socket than it takes to batch them. python/sonorant/_ring.py is the other end.
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { systemCodeOf } from '../node/files/file-errors.js';
import { loadAddon } from '../node/addon.js';

/** The JSON in SONORANT_RING. */
interface RingOffer {
  readonly descriptor: number;
  /** Of the memory and standard output. A wrapper may replace the first, or hold back what is written to the second. */
  readonly identities: string;
  /** The ring's size is a multiple of this. Standard input brings a byte each time that so much has been read. */
  readonly partBytes: number;
}

/** Resolves once the parts may be overwritten. */
export type WriteParts = (parts: readonly Uint8Array[]) => Promise<unknown>;

function identityOf(descriptor: number): string {
  const { dev, ino } = fstatSync(descriptor, { bigint: true });
  return `${dev}:${ino}`;
}

function mapOffered({ descriptor, identities }: RingOffer): ArrayBuffer | undefined {
  try {
    const isDirect = identities === `${identityOf(descriptor)} ${identityOf(process.stdout.fd)}`;
    return isDirect ? loadAddon()?.mapFile(descriptor, true) : undefined;
  } catch (error) {
    if (systemCodeOf(error) === 'EBADF') return undefined;
    throw error;
  }
}

/** `notify` gets the total written so far, in 8 bytes. Undefined unless memory is offered and can be used. */
export function ringWriter(notify: WriteParts): WriteParts | undefined {
  if (!process.env.SONORANT_RING) return undefined;
  const offer = JSON.parse(process.env.SONORANT_RING) as RingOffer;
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
        // A receipt may have come meanwhile.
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
