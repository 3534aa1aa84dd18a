// A gallery's speakers for searching: their rows packed a block at a time, and a few of them whole.
import type { FloatArray } from '../../core/arrays/matrix.js';
import { ARRAY_OF, bytesOf, dtypeOf } from '../../core/arrays/tensor.js';
import { concatBytes } from '../../core/arrays/bytes.js';
import type { Crowd } from '../../speakers/decisions/crowd.js';
import { packForScores } from '../../speakers/decisions/references.js';
import { arraysOf } from '../../speakers/gallery/entry.js';
import { damaged } from '../../speakers/gallery/log.js';
import { readOwnRows, readPart, readSpeaker } from '../../speakers/gallery/read-entry.js';
import type { Block, Entry } from '../../speakers/gallery/roster.js';
import { checkSpeaker, type Speaker } from '../../speakers/gallery/speaker.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import { inBand, type Band } from '../../speakers/scoring/bands.js';
import type { PackedBand, PackedSpeakers } from '../../speakers/scoring/packed-speakers.js';
import type { Enrolled } from '../../speakers/scoring/systems.js';
import type { View } from './gallery-file.js';

/** Room for the references of decisions, and for those who have just been asked about. */
const MOST_HELD_SPEAKERS = 128;

/** Room for `rows` speakers who are shaped like this one. */
function roomFor(like: readonly Enrolled[], rows: number): Enrolled[] {
  const widen = <Data extends FloatArray>(array: Data): Data =>
    new ARRAY_OF[dtypeOf(array)](rows * array.length) as Data;
  return like.map(({ vectors, means, deviations }) => ({
    vectors: { rows, cols: vectors.cols, data: widen(vectors.data) },
    means: means && widen(means),
    deviations: deviations && widen(deviations),
  }));
}

export interface StoredCrowd extends Crowd {
  speakerOf(entry: Entry): Speaker;
}

/**
 * The crowd of any view of one file. Rows stay in memory from the first search if `keepsRows`, and otherwise from the
 * second, since a command that searches once is quicker to stream them.
 */
export function storedCrowds(model: Recogniser, keepsRows: boolean): (view: View) => StoredCrowd {
  /** The least recently used first. */
  const held = new Map<Entry, Speaker>();
  const packed = new WeakMap<Block, Partial<Record<Band, PackedBand>> & { isNarrow: Uint8Array }>();
  let searches = keepsRows ? 1 : 0;

  function speakerOf({ source }: View, entry: Entry): Speaker {
    const speaker = held.get(entry) ?? readSpeaker(source, entry);
    if (!held.delete(entry)) checkSpeaker(model, speaker);
    held.set(entry, speaker);
    if (held.size > MOST_HELD_SPEAKERS) held.delete(held.keys().next().value as Entry);
    return speaker;
  }

  function narrowRows({ source }: View, entry: Entry): Uint8Array {
    const { bands, narrowLength } = entry.label;
    if (bands !== 'both' || narrowLength > 0)
      return readPart(source, entry, bands === 'both' ? 'narrow' : 'own');
    // `narrowEnrolled` is optional, since the recordings give it.
    const { enrolled } = inBand(packForScores(model, [readSpeaker(source, entry)]), 'narrow');
    return concatBytes(arraysOf(enrolled).map(bytesOf));
  }

  function fill(enrolled: Enrolled[], view: View, { entries }: Block, band: Band): PackedBand {
    const targets = arraysOf(enrolled).map(bytesOf);
    function put(bytes: Uint8Array, row: number): void {
      let at = 0;
      for (const target of targets) {
        const width = target.length / entries.length;
        target.set(bytes.subarray(at, (at += width)), row * width);
      }
      if (at !== bytes.length) throw damaged(view.source, `The data of "${entries[row].label.name}" do`);
    }
    if (band === 'own') readOwnRows(view.source, entries, put);
    else entries.forEach((entry, row) => put(narrowRows(view, entry), row));
    return { enrolled };
  }

  function* blocks(view: View, withNarrowBand: boolean): Generator<PackedSpeakers> {
    if (view.roster.size === 0) return;
    const like = speakerOf(view, view.roster.at(0)).enrolled.flat();
    const isKept = searches++ > 0;
    const spare: Partial<Record<Band, Enrolled[]>> = {};

    function rowsOf(block: Block, band: Band): PackedBand {
      const { length } = block.entries;
      if (isKept || spare[band]?.[0].vectors.rows !== length) spare[band] = roomFor(like, length);
      return fill(spare[band], view, block, band);
    }

    for (const block of view.roster.blocks) {
      if (block.entries.length === 0) continue;
      const known = packed.get(block) ?? {
        isNarrow: Uint8Array.from(block.entries, ({ label }) => Number(label.bands === 'narrow')),
      };
      if (isKept) packed.set(block, known);
      const own = (known.own ??= rowsOf(block, 'own'));
      const narrow = withNarrowBand ? (known.narrow ??= rowsOf(block, 'narrow')) : undefined;
      yield { own, narrow, isNarrow: known.isNarrow };
    }
  }

  return (view) => {
    const { roster } = view;
    for (const entry of held.keys()) if (roster.placeOf(entry.id) !== entry) held.delete(entry);
    return {
      length: roster.size,
      at: (position) => speakerOf(view, roster.at(position)),
      nameAt: (position) => roster.at(position).label.name,
      positionOf(name) {
        const entry = roster.find(name);
        return entry ? roster.positionOf(entry) : -1;
      },
      blocks: (withNarrowBand) => blocks(view, withNarrowBand),
      speakerOf: (entry) => speakerOf(view, entry),
    };
  };
}
