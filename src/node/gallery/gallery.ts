// What an open gallery offers.
import type { Warnings } from '../../speakers/cautions.js';
import type { Speaker } from '../../speakers/gallery/speaker.js';
import type { Person } from './people.js';

export interface OpenGalleryOptions {
  /** Refuses changes, and a file that does not exist. */
  readonly readOnly?: boolean;
  readonly signal?: AbortSignal;
}

export interface GalleryCallOptions {
  /** A change that has begun to be written is finished. */
  readonly signal?: AbortSignal;
}

export interface GalleryListOptions extends GalleryCallOptions {
  /** Positions, as for `slice`. */
  readonly start?: number;
  readonly end?: number;
}

/** A speaker after an enrollment, and what was doubtful about the new recordings. */
export interface Enrollment extends Person, Warnings {}

/** The part of a gallery that takes no recordings. A change is on disk before its promise resolves. */
export interface GalleryRecords {
  count(options?: GalleryCallOptions): Promise<number>;
  /** In the order of their first enrollment. */
  list(options?: GalleryListOptions): Promise<Person[]>;
  get(name: string, options?: GalleryCallOptions): Promise<Speaker | undefined>;
  /** Stores speakers who were enrolled elsewhere, all or none. Each replaces any with its name. */
  put(speakers: readonly Speaker[], options?: GalleryCallOptions): Promise<void>;
  rename(name: string, newName: string, options?: GalleryCallOptions): Promise<void>;
  /** Overwrites all that the file held of them. */
  remove(name: string, options?: GalleryCallOptions): Promise<void>;
  /** `fingerprint` is that of one of the `recordings` from `get`. */
  removeRecording(name: string, fingerprint: string, options?: GalleryCallOptions): Promise<void>;
  /** Waits for the calls under way. The recogniser stays open. */
  close(): Promise<void>;
}
