// New forms of speakers, and the changes that store them.
import { SonorantError } from '../../core/errors.js';
import { checkWidth } from '../../models/backend/transform.js';
import { encodeEntry } from '../../speakers/gallery/entry.js';
import type { Change } from '../../speakers/gallery/log.js';
import { readSpeaker } from '../../speakers/gallery/read-entry.js';
import type { EnrolledRecording, Speaker } from '../../speakers/gallery/speaker.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import { speakerOf } from '../../speakers/recogniser/enroll.js';
import type { View } from './gallery-file.js';
import { entryNamed } from './people.js';

/** An enrollment that is worked out, and not yet stored. */
export interface Draft {
  readonly speaker: Speaker;
  readonly replace: boolean;
  readonly isNew: boolean;
  /** How many of its recordings, the first ones, were in the gallery already. */
  readonly kept: number;
}

const fingerprintsOf = (recordings: readonly EnrolledRecording[]): string[] =>
  recordings.map(({ fingerprint }) => fingerprint);

/** The draft's speaker. If another writer has changed them since, its new recordings join what is there now. */
export function completed(model: Recogniser, view: View, { speaker, replace, kept }: Draft): Speaker {
  if (replace) return speaker;
  const { name, recordings, warnings, warningCodes } = speaker;
  const added = recordings.slice(kept);
  const entry = added.length > 0 ? view.roster.find(name) : entryNamed(view, name);
  const present = entry ? readSpeaker(view.source, entry).recordings : [];
  const known = fingerprintsOf(present);
  if (known.join() === fingerprintsOf(recordings.slice(0, kept)).join()) return speaker;
  const merged = [...present, ...added.filter(({ fingerprint }) => !known.includes(fingerprint))];
  return { ...speakerOf(model, name, merged), warnings, warningCodes };
}

export function withoutRecording(
  model: Recogniser,
  { name, recordings }: Speaker,
  fingerprint: string,
): Speaker {
  const rest = recordings.filter((recording) => recording.fingerprint !== fingerprint);
  if (rest.length > 0 && rest.length < recordings.length) return speakerOf(model, name, rest);
  throw new SonorantError(
    'bad-option',
    rest.length > 0
      ? {
          problem: `"${name}" has no such recording.`,
          remedy: 'Give the `fingerprint` of one of their recordings.',
        }
      : { problem: `That is the only recording of "${name}".`, remedy: 'Remove the speaker instead.' },
  );
}

const widthOf = ({ enrolled }: Speaker): number => enrolled[0][0].vectors.cols;

/** Each speaker takes the place of any with its name. Rows of another width, as supplied embeddings may have, are refused. */
export function changesOf({ source, roster }: View, speakers: readonly Speaker[]): Change[] {
  if (speakers.length === 0) return [];
  const width = widthOf(roster.size > 0 ? readSpeaker(source, roster.at(0)) : speakers[0]);
  let { nextId } = roster;
  return speakers.map((speaker) => {
    checkWidth(widthOf(speaker), width, `The speaker "${speaker.name}"`);
    return { id: roster.find(speaker.name)?.id ?? nextId++, payload: encodeEntry(speaker) };
  });
}
