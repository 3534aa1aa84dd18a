import { warningCounter } from '../../audio/warnings.js';
import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { checkCapacity } from '../../core/work/capacity.js';
import { reportProgress, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, type Corpus, type Utterance } from '../../corpus/corpus.js';
import { readUtterance } from '../../corpus/utterance-audio.js';
import { sum } from '../../numeric/vectors.js';
import { enrollSummaries, summarise, type Speaker, type Summary } from '../gallery/enroll.js';
import type { Recogniser } from '../recogniser-model.js';
import { settleSkipped, type Skipped } from './extract-branches.js';
import { speakersOf } from '../../corpus/corpus-speakers.js';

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
        remedy: 'Give the name as `speaker`.',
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

/** Every recording's float32 sums are kept, and one speaker's at a time are worked on in float64. */
function checkFits({ streams }: Recogniser, counts: readonly number[], work: WorkOptions): void {
  const values = streams.map(({ ubm }) => ubm.means.data.length);
  const most = counts.reduce((largest, count) => Math.max(largest, count), 0);
  const memory = 4 * sum(values) * sum(counts) + 16 * Math.max(...values) * most;
  checkCapacity('Enrolling', { memory, smaller: 'Enrol from fewer recordings of each speaker' }, work);
}

/**
 * `speakers` with those of the corpora added or updated. Bad files are listed together. One recording's audio is
 * in memory at a time.
 */
export async function enrollCorpora(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  corpora: readonly Corpus[],
  options: Options,
): Promise<Speaker[]> {
  const bySpeaker = utterancesBySpeaker(corpora, options.speaker);
  const counts = Array.from(bySpeaker.values(), ({ length }) => length);
  const total = sum(counts);
  checkFits(recogniser, counts, options);
  const enrolled = new Map(speakers.map((speaker) => [speaker.name.normalize(), speaker]));
  const skipped: Skipped[] = [];
  const warnings = warningCounter();
  let done = 0;
  let used = 0;
  for (const [name, utterances] of bySpeaker) {
    const summaries: Summary[] = [];
    for (const utterance of utterances) {
      await yieldToEvents();
      throwIfCancelled(options.signal);
      try {
        const audio = await readUtterance(utterance, { channel: 'mix', sampleRate: recogniser.sampleRate });
        warnings.add(utterance.where, audio.warnings);
        summaries.push(summarise(recogniser, audio, utterance.where));
      } catch (error) {
        if (!(error instanceof SonorantError)) throw error;
        skipped.push({
          id: utterance.id,
          where: error.where ?? utterance.where,
          problem: `${error.problem} ${error.remedy}`,
        });
      }
      if (total > 1) reportProgress(options, 'Enrolling', ++done, total);
    }
    const before = options.replace ? undefined : enrolled.get(name);
    if (summaries.length > 0) enrolled.set(name, enrollSummaries(recogniser, before ?? name, summaries));
    used += summaries.length;
  }
  warnings.report(options);
  settleSkipped([{ skipped }], { ...options, skipBad: options.skipBad && used > 0 });
  return [...enrolled.values()];
}
