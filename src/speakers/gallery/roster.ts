// Who is in a log, and where: what a reader holds in memory.
import type { Label } from './entry.js';
import { HEADER_BYTES } from './log.js';
import { copiedLength, ENTRIES_AN_INDEX, INDEX_ID, PREFIX_BYTES } from './prefix.js';

/** Where an entry's payload lies. */
export interface Place {
  readonly id: number;
  readonly start: number;
  readonly length: number;
  readonly labelLength: number;
  readonly rowsLength: number;
  readonly chain: number;
  /** Where an index has a copy of its start, or 0. */
  copy: number;
  /** Absent for a removal or an index, and for an entry that is erased or damaged. */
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
  /** The last entry that was read. */
  last?: Place;
  /** Where the last index starts, and the entries since. */
  index = 0;
  readonly unindexed: Place[] = [];
  readonly blocks: Block[] = [];
  size = 0;
  /** Speakers who were heard by telephone alone. */
  narrowCount = 0;
  /** Entries that cannot be read, although nothing supersedes them. */
  unreadableCount = 0;
  /** How many speakers each recogniser enrolled. */
  readonly recognisers = new Map<string, number>();
  /** Superseded entries that may not be erased yet, and where the entry that superseded each one starts. */
  unerased: { readonly place: Place; readonly since: number }[] = [];

  /** Of the speakers' entries, and of what indexes copy from them. */
  private entryBytes = 0;
  private copyBytes = 0;
  private readonly byId: (Place | undefined)[] = [];
  private readonly byName = new Map<string, Entry>();
  /** By their NFC form, the names that are not in it. */
  private readonly byComposedName = new Map<string, Entry>();

  get nextId(): number {
    return this.byId.length;
  }

  /** About the size of a new file of these speakers. */
  get compactBytes(): number {
    const indexed = this.size - (this.size % ENTRIES_AN_INDEX);
    return HEADER_BYTES + this.entryBytes + (indexed && (this.copyBytes * indexed) / this.size);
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

  settle(end: number): void {
    this.settledEnd = end;
    this.unerased = this.unerased.filter(({ since }) => since > end);
  }

  /** Takes the next entry of the log. False if it cannot be that. */
  apply(place: Place): boolean {
    if (place.id < INDEX_ID || place.id > this.nextId) return false;
    if (place.id === INDEX_ID) this.applyIndex(place);
    else this.applyChange(place);
    this.end = place.start + place.length;
    this.last = place;
    return true;
  }

  private applyIndex({ start, labelLength }: Place): void {
    let at = start + labelLength;
    for (const place of this.unindexed.splice(0)) {
      place.copy = at + PREFIX_BYTES;
      at = place.copy + copiedLength(place);
    }
    this.index = start - PREFIX_BYTES;
  }

  private applyChange(place: Place): void {
    this.unindexed.push(place);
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
    if (change < 0) entries.splice(entries.indexOf(entry), 1);
    else if (entry.id === this.nextId - 1) entries.push(entry);
    else entries.splice(entries.findLastIndex(({ id }) => id < entry.id) + 1, 0, entry);
    const composed = name.normalize();
    setOrDelete(this.byName, name, entry, change);
    if (composed !== name) setOrDelete(this.byComposedName, composed, entry, change);
    this.size += change;
    this.entryBytes += change * (PREFIX_BYTES + entry.length);
    this.copyBytes += change * (PREFIX_BYTES + copiedLength(entry));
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
