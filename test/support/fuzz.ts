import { SonorantError } from '../../src/core/errors.js';
import { keyedRandom, type Random } from '../../src/core/random.js';

const SEED = Number(process.env.SONORANT_TEST_SEED ?? 1);
/** SONORANT_FUZZ_SCALE=100 runs a hundred times the rounds. */
const SCALE = Number(process.env.SONORANT_FUZZ_SCALE ?? 1);
/** Far above any honest time for a small file, even on a busy machine. */
const HANG_MILLISECONDS = 10_000;

const EDGE_BYTES = [
  [0],
  [255],
  [127],
  [128],
  [1],
  [0, 0],
  [255, 255],
  [0, 0, 0, 0],
  [255, 255, 255, 255],
  [255, 255, 255, 127],
  [127, 255, 255, 255],
];
const EDGE_TEXTS = ['-1', '0', '1e309', 'NaN', '99999999999999', '"', '\n', ' ', ',', '__proto__', '../'];

function mutateOnce(bytes: Uint8Array, random: Random) {
  const pick = <Item>(items: Item[]) => items[random.integer(items.length)];
  // Half of the changes fall in the first bytes, where headers are.
  const at = random.integer(random.uniform() < 0.5 ? Math.min(bytes.length, 128) : bytes.length);
  const span = 1 + random.integer(pick([4, 64, 2048]));
  const splice = (removed: number, added: ArrayLike<number> = []) =>
    new Uint8Array(
      Buffer.concat([bytes.subarray(0, at), Uint8Array.from(added), bytes.subarray(at + removed)]),
    );
  const overwrite = (added: ArrayLike<number>) => splice(added.length, added);
  return pick([
    () => overwrite([bytes[at] ^ (1 << random.integer(8))]),
    () => overwrite([random.integer(256)]),
    () => overwrite(pick(EDGE_BYTES)),
    () => splice(random.integer(3), Buffer.from(pick(EDGE_TEXTS))),
    () => splice(span),
    () => splice(0, bytes.subarray(at, at + span)),
    () => bytes.slice(0, at),
  ])();
}

/** A copy with one to three changes: flipped bits, extreme values, and spans cut, repeated or lost. */
export function mutate(bytes: Uint8Array, random: Random) {
  let mutated = bytes;
  for (let left = 1 + random.integer(3); left > 0; left--) mutated = mutateOnce(mutated, random);
  return mutated;
}

/**
 * Gives `read` seeded mutations of a valid file. It must return, or throw a SonorantError, and not hang.
 * Returns how often it did each, so that a test can check that the reader was really exercised.
 */
export async function fuzz(original: Uint8Array, read: (bytes: Uint8Array) => unknown, rounds = 200) {
  await read(original);
  const outcomes = { accepted: 0, refused: 0 };
  for (let round = 0; round < rounds * SCALE; round++) {
    const started = performance.now();
    try {
      await read(mutate(original, keyedRandom(SEED, 'fuzz', round)));
      outcomes.accepted++;
    } catch (cause) {
      if (!(cause instanceof SonorantError))
        throw new Error(`Seed ${SEED}, round ${round}: ${cause}`, { cause });
      outcomes.refused++;
    }
    if (performance.now() - started > HANG_MILLISECONDS)
      throw new Error(`Seed ${SEED}, round ${round} hung.`);
  }
  return outcomes;
}
