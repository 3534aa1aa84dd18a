import { SonorantError } from '../../core/errors.js';
import { type ByteSink } from '../../core/io/files.js';
import { writeOwnFile } from '../../core/io/write-file.js';
import { checksumOf } from '../../core/fingerprint.js';
import { encodeNpyHeader, openNpy } from '../../core/io/npy.js';
import { files } from '../../core/platform.js';
import { rowBlocks } from '../../core/io/ranged-array.js';
import { bytesOf } from '../../core/arrays/tensor.js';
import { formatCount } from '../../core/text/text.js';
import type { ShardFile } from '../description.js';
import { partialName, shardName, SHARDS_FOLDER } from '../store-folder.js';
import type { StoreArray } from '../store.js';

/** Writes one array of one shard, in flat memory. */
export interface ShardFileWriter {
  /** Adds rows that are already of the stored type. */
  append(rows: number, bytes: Uint8Array): void;
  /** Takes back the last rows added. */
  drop(rows: number): void;
  /** Syncs the file and names it after its checksum. Null if it has no rows. */
  finish(): ShardFile | null;
  abort(): void;
}

const MOST_ROWS = 2 ** 32 - 1;

export function createShardFile(folder: string, { dtype, rowShape }: StoreArray): ShardFileWriter {
  const draft = files().path.join(folder, SHARDS_FOLDER, partialName());
  const headerFor = (rows: number): Uint8Array => encodeNpyHeader(dtype, [rows, ...rowShape]);
  const sink: ByteSink = files().create(draft);
  sink.write(headerFor(0));
  /** Ranges of rows that were written and taken back, ascending. */
  const dropped: [number, number][] = [];
  let written = 0;
  let kept = 0;

  function* withoutDropped(): Generator<Uint8Array> {
    const source = files().open(draft);
    try {
      const array = openNpy(source);
      yield headerFor(kept);
      let from = 0;
      for (const [gap, next] of [...dropped, [written, written]]) {
        for (const [start, end] of rowBlocks({ dtype, shape: [gap - from, ...rowShape] })) {
          yield bytesOf(array.read(from + start, from + end));
        }
        from = next;
      }
    } finally {
      source.close();
    }
  }

  function checksum(): string {
    const source = files().open(draft);
    try {
      return checksumOf(source);
    } finally {
      source.close();
    }
  }

  return {
    append(rows, bytes) {
      if (kept + rows > MOST_ROWS) {
        throw new SonorantError('limit', {
          problem: `A shard holds at most ${formatCount(MOST_ROWS)} rows.`,
          remedy: 'Divide the item.',
        });
      }
      sink.write(bytes);
      written += rows;
      kept += rows;
    },
    drop(rows) {
      if (rows > 0) dropped.push([written - rows, written]);
      kept -= rows;
    },
    finish() {
      if (kept === 0) return null;
      sink.writeAt(0, headerFor(written));
      sink.commit();
      if (dropped.length > 0) writeOwnFile(draft, withoutDropped());
      const sha256 = checksum();
      files().rename(draft, files().path.join(folder, shardName(sha256)));
      return { sha256, rows: kept };
    },
    abort() {
      sink.abort();
      files().remove(draft);
    },
  };
}
