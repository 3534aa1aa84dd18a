import { endOf, type Block, type Decoder } from './decoder.js';
import type { AudioWarning } from './warnings.js';

/** Samples, over all channels, kept behind a decoder so that overlapping ranges need no second pass. */
const KEPT_SAMPLES = 1 << 22;

/** A decoder part of the way through its file. */
interface Cursor {
  readonly blocks: ReturnType<Decoder['blocks']>;
  /** The latest blocks, consecutive. */
  readonly kept: Block[];
  hasEnded?: boolean;
}

export type ChannelPicker = (chunk: Float32Array[]) => Float32Array[];

export interface SampleRanges {
  /** Samples `from` to `to`, or to the end if that comes first. Returns the end of the last block seen. */
  read(
    from: number,
    to: number,
    pick: ChannelPicker,
    report: (warning: AudioWarning) => void,
  ): AsyncGenerator<Float32Array[], number>;
  /** Whether the last range stopped before the end of the file. */
  isMidway(): boolean;
  close(): void;
}

/** Ranges of a decoder's output. Each carries on from the last where it can. */
export function sampleRanges(decoder: Decoder): SampleRanges {
  let resting: Cursor | undefined;
  let closed = false;
  const keptLength = decoder.seekCost === 0 ? 0 : KEPT_SAMPLES / decoder.channelCount;

  function rest(cursor: Cursor | undefined): void {
    // Errors from closing a decoder are ignored: its reader has either seen them already or stopped reading.
    Promise.resolve(resting?.blocks.return(undefined)).catch(() => {});
    resting = cursor;
    if (closed && cursor) rest(undefined);
  }

  // A cursor serves one range at a time, so ranges that are read at once cannot disturb each other.
  function takeCursor(from: number): Cursor {
    const cursor = resting;
    const last = cursor?.kept.at(-1);
    if (cursor && last && cursor.kept[0].start <= from && from <= endOf(last) + decoder.seekCost) {
      resting = undefined;
      return cursor;
    }
    rest(undefined);
    return { blocks: decoder.blocks(from), kept: [] };
  }

  async function* read(
    from: number,
    to: number,
    pick: ChannelPicker,
    report: (warning: AudioWarning) => void,
  ): AsyncGenerator<Float32Array[], number> {
    const cursor = takeCursor(from);
    const { blocks, kept } = cursor;
    const waiting = [...kept];
    let reached = 0;
    let failed = false;
    try {
      while (reached < to) {
        let block = waiting.shift();
        if (!block) {
          const next = await blocks.next();
          cursor.hasEnded = next.done;
          if (next.done) break;
          block = next.value;
          // A read of the whole file is not followed by overlapping ranges, so its blocks need not be kept.
          const keepFrom =
            from === 0 && to === Infinity ? Infinity : Math.max(from, block.start - keptLength);
          while (kept.length > 0 && endOf(kept[0]) <= keepFrom) kept.shift();
          kept.push(block);
        }
        reached = endOf(block);
        if (block.warning && from < reached) report(block.warning);
        const [first, last] = [
          Math.max(from, block.start) - block.start,
          Math.min(to, reached) - block.start,
        ];
        if (first < last) yield pick(block.channels.map((samples) => samples.subarray(first, last)));
      }
      return reached;
    } catch (error) {
      failed = true;
      throw error;
    } finally {
      rest(cursor);
      // A generator that has thrown would next report a clean end.
      if (failed) rest(undefined);
    }
  }

  return {
    read,
    isMidway: () => resting !== undefined && !resting.hasEnded,
    close() {
      closed = true;
      rest(undefined);
    },
  };
}
