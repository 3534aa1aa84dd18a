// Who is in a log, and where: what a reader holds in memory.
import type { Label } from './entry.js';
import { HEADER_BYTES, PREFIX_BYTES } from './log.js';

/** Where an entry's payload lies. */
export interface Place {
  readonly id: number;
  readonly start: number;
  readonly length: number;
  readonly labelLength: number;
  /** Absent for a removal, and for an entry that is erased or damaged. */
  readonly label: Label | undefined;
}

export interface Entry extends Place {
  readonly label: Label;
}

/** The speakers of a run of ids. Any change among them makes a new block, so it can be the key of a cache. */
export interface Block {
  readonly entries: Entry[];
}

export const BLOCK_IDS = 256;

export class Roster {
  /** The log has been read up to here. */
  end = HEADER_BYTES;
  /** As the header last gave it. */
  settledEnd = HEADER_BYTES;
  /** The last prefix that was read. */
  last?: { readonly at: number; readonly chain: number };
  readonly blocks: Block[] = [];
  size = 0;
  /** Bytes that a new file of these speakers would have. */
  liveBytes = HEADER_BYTES;
  /** Speakers who were heard by telephone alone. */
  narrowCount = 0;
  /** Entries that cannot be read, although nothing supersedes them. */
  unreadableCount = 0;
  /** How many speakers each recogniser enrolled. */
  readonly recognisers = new Map<string, number>();
  /** Superseded entries that may not be erased yet, and where the entry that superseded each one starts. */
  unerased: { readonly place: Place; readonly since: number }[] = [];

  private readonly byId: (Place | undefined)[] = [];
  private readonly byName = new Map<string, Entry>();
  /** By their NFC form, the names that are not in it. */
  private readonly byComposedName = new Map<string, Entry>();

  get nextId(): number {
    return this.byId.length;
  }

  placeOf(id: number): Place | undefined {
    return this.byId[id];
  }

  /** Names match whichever way their accents were typed. */
  find(name: string): Entry | undefined {
    const composed = name.normalize();
    return this.byName.get(name) ?? this.byName.get(composed) ?? this.byComposedName.get(composed);
  }

  entries(): Entry[] {
    return this.blocks.flatMap(({ entries }) => entries);
  }

  at(position: number): Entry {
    let block = 0;
    for (; position >= this.blocks[block].entries.length; block++)
      position -= this.blocks[block].entries.length;
    return this.blocks[block].entries[position];
  }

  positionOf(entry: Entry): number {
    const own = Math.floor(entry.id / BLOCK_IDS);
    let position = this.blocks[own].entries.indexOf(entry);
    for (let block = 0; block < own; block++) position += this.blocks[block].entries.length;
    return position;
  }

  apply(place: Place): void {
    const earlier = this.byId[place.id];
    if (earlier) this.count(earlier, -1);
    if (earlier && place.start > this.settledEnd) this.unerased.push({ place: earlier, since: place.start });
    this.byId[place.id] = place.length > 0 ? place : undefined;
    if (place.length > 0) this.count(place, 1);
  }

  /** Adds a place to all the tables, or takes it from them. */
  private count(place: Place, change: 1 | -1): void {
    const block = Math.floor(place.id / BLOCK_IDS);
    const { entries } = (this.blocks[block] = { entries: this.blocks[block]?.entries ?? [] });
    if (!place.label) return void (this.unreadableCount += change);
    const entry = place as Entry;
    const { name, recogniser, bands } = entry.label;
    if (change > 0) entries.splice(entries.findLastIndex(({ id }) => id < entry.id) + 1, 0, entry);
    else entries.splice(entries.indexOf(entry), 1);
    const composed = name.normalize();
    setOrDelete(this.byName, name, entry, change);
    if (composed !== name) setOrDelete(this.byComposedName, composed, entry, change);
    this.size += change;
    this.liveBytes += change * (PREFIX_BYTES + entry.length);
    if (bands === 'narrow') this.narrowCount += change;
    const enrolled = (this.recognisers.get(recogniser) ?? 0) + change;
    if (enrolled > 0) this.recognisers.set(recogniser, enrolled);
    else this.recognisers.delete(recogniser);
  }
}

function setOrDelete(names: Map<string, Entry>, name: string, entry: Entry, change: number): void {
  if (change > 0) names.set(name, entry);
  else if (names.get(name) === entry) names.delete(name);
}
