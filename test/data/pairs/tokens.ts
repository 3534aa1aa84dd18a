import { tableFromColumns } from '../../../src/core/text/table.js';
import { arrayItems } from '../../../src/data/items/array-items.js';
import type { Batch } from '../../../src/data/batches/batch-items.js';
import { randomFrames } from '../../support/numbers.js';

export interface Token {
  readonly word: string | number;
  readonly speaker?: string | number;
  readonly frames?: number;
}

/** Random frames whose ids spell their labels: `WORD_SPEAKER_POSITION`. */
export function makeTokens(tokens: readonly Token[], dims = 3, seed = 0) {
  const features = tokens.map(({ frames }, i) =>
    randomFrames(frames ?? 5 + ((7 * i) % 6), dims, 1000 * seed + i),
  );
  const columns = {
    id: tokens.map(({ word, speaker = 's' }, i) => `${word}_${speaker}_${i}`),
    label: tokens.map(({ word }) => String(word)),
    speaker: tokens.map(({ speaker = 's' }) => String(speaker)),
  };
  return { features, items: arrayItems({ features }, { table: tableFromColumns(columns) }) };
}

export function gridOfTokens(words: number, speakers: number, takes: number): Token[] {
  return Array.from({ length: words * speakers * takes }, (_, i) => ({
    word: `w${i % words}`,
    speaker: `s${Math.floor(i / words) % speakers}`,
  }));
}

/** What the id of a pair or triplet says of its members. */
export function membersOf(id: string) {
  return id.split('\t').map((member) => {
    const [word, speaker, position] = member.split('_');
    return { word, speaker, position: Number(position) };
  });
}

/** A packed batch, pair by pair. */
export function splitBatch({ ids, lengths, arrays }: Batch) {
  let start = 0;
  return ids.map((id, row) => {
    const [from, to] = [start, (start += lengths.data[row])];
    const part = (name: string) => {
      const width = arrays[name].shape[1] ?? 1;
      return Array.from(arrays[name].data.slice(from * width, to * width) as Float32Array);
    };
    return { members: membersOf(id), steps: to - from, part };
  });
}
