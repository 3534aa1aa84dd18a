import { SonorantError } from '../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../core/executor.js';
import { reportProgress, type WorkOptions } from '../core/work.js';
import { utteranceAt, type Corpus, type Utterance } from '../corpus/corpus.js';
import { readUtterance } from '../corpus/utterance-audio.js';
import { enroll, type Recording, type Speaker } from './recogniser/enroll.js';
import { listen } from './recogniser/listen.js';
import type { Recogniser } from './recogniser/recogniser.js';
import { settleSkipped, type Skipped } from './scoring/extract-streams.js';
import { speakersOf } from './training/training-set.js';

interface Options extends WorkOptions {
  /** Who all the recordings are of. By default the corpora say. */
  readonly speaker?: string;
  /** Forgets the earlier recordings of these speakers. */
  readonly replace?: boolean;
  readonly skipBad?: boolean;
}

function utterancesBySpeaker(
  corpora: readonly Corpus[],
  speaker: string | undefined,
): Map<string, Utterance[]> {
  const bySpeaker = new Map<string, Utterance[]>();
  for (const corpus of corpora) {
    if (speaker === undefined && corpus.kind === 'audio')
      throw new SonorantError('bad-option', {
        where: corpus.source,
        problem: 'Nothing says who is speaking.',
        remedy: 'Pass --speaker NAME.',
      });
    const named = speaker === undefined ? speakersOf(corpus) : undefined;
    for (let row = 0; row < corpus.table.length; row++) {
      const name = (speaker ?? named?.names[named.codes[row]] ?? '').normalize();
      const own = bySpeaker.get(name) ?? [];
      bySpeaker.set(name, own);
      own.push(utteranceAt(corpus, row));
    }
  }
  return bySpeaker;
}

/** `speakers` with those of the corpora added or updated. Bad files are listed together. */
export async function enrollCorpora(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  corpora: readonly Corpus[],
  options: Options,
): Promise<Speaker[]> {
  const bySpeaker = utterancesBySpeaker(corpora, options.speaker);
  const enrolled = new Map(speakers.map((speaker) => [speaker.name.normalize(), speaker]));
  const skipped: Skipped[] = [];
  let done = 0;
  let used = 0;
  for (const [name, utterances] of bySpeaker) {
    const recordings: Recording[] = [];
    for (const utterance of utterances) {
      await yieldToEvents();
      throwIfCancelled(options.signal);
      try {
        const audio = await readUtterance(utterance, { channel: 'mix', sampleRate: recogniser.sampleRate });
        listen(recogniser, audio, utterance.where);
        recordings.push({ ...audio, name: utterance.where });
      } catch (error) {
        if (!(error instanceof SonorantError)) throw error;
        skipped.push({
          id: utterance.id,
          where: error.where ?? utterance.where,
          problem: `${error.problem} ${error.remedy}`,
        });
      }
    }
    const before = options.replace ? undefined : enrolled.get(name);
    if (recordings.length > 0) enrolled.set(name, enroll(recogniser, before ?? name, recordings));
    used += recordings.length;
    if (bySpeaker.size > 1) reportProgress(options, 'Enrolling', ++done, bySpeaker.size);
  }
  settleSkipped([{ skipped }], { ...options, skipBad: options.skipBad && used > 0 });
  return [...enrolled.values()];
}
