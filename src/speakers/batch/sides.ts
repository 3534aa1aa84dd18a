// The two sides of some trials, as lists from which blocks of evidence can be asked for.
import { joinGroups } from '../../models/groups.js';
import type { Speaker } from '../gallery/speaker.js';
import type { EvidenceBlock, EvidenceStore } from './stored-evidence.js';

/** Rows of a corpus, as items of a store for each branch. */
export interface StoredRows {
  readonly sources: readonly EvidenceStore[];
  /** For each branch, the item of each row, or -1. */
  readonly items: readonly ArrayLike<number>[];
}

/** Speakers to enroll, or recordings to test. */
export interface Side {
  /** Each one's number of recordings. */
  readonly sizes: ArrayLike<number>;
  /** Some of them, each with at most `most` recordings. */
  blockOf(members: ArrayLike<number>, most?: number): EvidenceBlock;
}

/** `groups` has each member's rows. */
export function storedSide({ sources, items }: StoredRows, groups: readonly Uint32Array[]): Side {
  return {
    sizes: groups.map(({ length }) => length),
    blockOf(members, most) {
      const { rows, starts } = joinGroups(Array.from(members, (member) => groups[member].subarray(0, most)));
      return { stores: sources, items: items.map((own) => Int32Array.from(rows, (row) => own[row])), starts };
    },
  };
}

/** Each of these rows as a member of its own. */
export function singleSide({ sources, items }: StoredRows, rows: ArrayLike<number>): Side {
  return {
    sizes: new Uint8Array(rows.length).fill(1),
    blockOf: (members) => ({
      stores: sources,
      items: items.map((own) => Int32Array.from(members, (member) => own[rows[member]])),
      starts: Uint32Array.from({ length: members.length + 1 }, (_, at) => at),
    }),
  };
}

export function enrolledSide(speakers: readonly Speaker[]): Side {
  return {
    sizes: speakers.map(({ recordings }) => recordings.length),
    blockOf: (members, most) => ({
      speakers: Array.from(members, (member) => speakers[member].recordings.slice(0, most)),
    }),
  };
}
