import { errorFromPlain, SonorantError } from '../../core/errors.js';
import { checkCapacity } from '../../core/work/capacity.js';
import { inlineExecutor } from '../../core/work/executor.js';
import { executorOf, note, reportProgress, runInOrder, type WorkOptions } from '../../core/work/work.js';
import { speakersOf } from '../../corpus/corpus-speakers.js';
import { cellAt, utteranceAt, type Corpus, type Utterance } from '../../corpus/corpus.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import { sum } from '../../numeric/vectors.js';
import { referencePositions } from '../decisions/judge.js';
import type { Speaker } from '../gallery/speaker.js';
import { checkIsRecogniser } from '../load-recogniser.js';
import { statisticsBranches, type Recogniser } from '../recogniser-model.js';
import { checkEnrollment, speakerOf } from '../recogniser/enroll.js';
import { keptOf, type Heard } from '../recogniser/heard.js';
import { checkTakesAudio } from '../recogniser/listener.js';
import { hearTask, type EncodeInput } from './encode-tasks.js';
import { settleSkipped, type Skipped } from './skipped.js';

interface Options extends WorkOptions {
  /** Who all the recordings are of. By default the corpora say. */
  readonly speaker?: string;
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
function checkFits(recogniser: Recogniser, counts: readonly number[], work: WorkOptions): void {
  const values = statisticsBranches(recogniser).map(({ ubm }) => ubm.means.data.length);
  const most = counts.reduce((largest, count) => Math.max(largest, count), 0);
  const memory = 4 * sum(values) * sum(counts) + 16 * Math.max(0, ...values) * most;
  checkCapacity('Enrolling', { memory, smaller: 'Enroll from fewer recordings of each speaker' }, work);
}

const UTTERANCES_A_TASK = 4;
/** As many as an enrollment usually has. */
const MOST_BACKGROUND_RECORDINGS = 3;
/** Comparing each new name with everyone costs the square of their number, so a larger import is not checked. */
const MOST_CHECKED_PAIRS = 1_000_000;

/** Each group's usable recordings, in order. The others are added to `skipped`. */
async function* hearGroups(
  recogniser: Recogniser,
  groups: readonly (readonly Utterance[])[],
  skipped: Skipped[],
  work: WorkOptions & { readonly stage: string },
): AsyncGenerator<Heard[]> {
  checkTakesAudio(recogniser);
  const gpu = await resolveDevice(work);
  const all = groups.flat();
  const shared = executorOf(work).share(recogniser);
  function* inputs(): Generator<EncodeInput> {
    for (let start = 0; start < all.length; start += UTTERANCES_A_TASK)
      yield {
        recogniser: shared,
        gpu,
        utterances: all.slice(start, start + UTTERANCES_A_TASK),
        forms: { warped: true, narrowed: true },
      };
  }
  // Starting threads would take longer than one task does.
  const executor = all.length > UTTERANCES_A_TASK ? work.executor : inlineExecutor;
  let [done, group, inGroup] = [0, 0, 0];
  let heard: Heard[] = [];
  for await (const results of runInOrder(hearTask, inputs(), { ...work, executor })) {
    for (const result of results) {
      const { id, where } = all[done++];
      const error = 'error' in result ? (errorFromPlain(result.error) as SonorantError) : undefined;
      if (error)
        skipped.push({ id, where: error.where ?? where, problem: `${error.problem} ${error.remedy}` });
      else heard.push(result as Heard);
      if (++inGroup < groups[group].length) continue;
      yield heard;
      [group, inGroup, heard] = [group + 1, 0, []];
    }
    if (all.length > 1) reportProgress(work, work.stage, done, all.length);
  }
}

/** The recordings of one speaker, ready to enroll. */
export interface HeardSpeaker {
  readonly name: string;
  readonly heard: readonly Heard[];
  /** Whether the import is too large to compare this speaker with all the others. */
  readonly isUnchecked: boolean;
}

/** Each speaker of the corpora, to join `enrolledCount` others. Bad files are listed together, at the end. */
export async function* hearSpeakers(
  recogniser: Recogniser,
  enrolledCount: number,
  corpora: readonly Corpus[],
  options: Options,
): AsyncGenerator<HeardSpeaker> {
  const bySpeaker = utterancesBySpeaker(corpora, options.speaker);
  const names = [...bySpeaker.keys()];
  checkFits(
    recogniser,
    Array.from(bySpeaker.values(), ({ length }) => length),
    options,
  );
  for (const name of names) checkEnrollment(recogniser, name, 1, {});
  const isUnchecked = names.length * (names.length + enrolledCount) > MOST_CHECKED_PAIRS;
  if (isUnchecked) note(options, 'With so many speakers, new names were not compared with the others.');
  const skipped: Skipped[] = [];
  let [next, used] = [0, 0];
  for await (const heard of hearGroups(recogniser, [...bySpeaker.values()], skipped, {
    ...options,
    stage: 'Enrolling',
  })) {
    const name = names[next++];
    if (heard.length > 0) yield { name, heard, isUnchecked };
    used += heard.length;
  }
  settleSkipped([{ skipped }], { ...options, skipBad: options.skipBad && used > 0 });
}

/**
 * Enrolls a sample of a corpus, to stand for strangers as the `others` of a decision. A recording that names no speaker
 * counts as a person of its own. Bad files are left out, with a warning.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { enrollBackground, openRecogniser } from 'sonorant/speakers';
 *
 * const recogniser = await openRecogniser('starter');
 * const others = await enrollBackground(recogniser.model, await readCorpus('recordings'));
 * console.log((await recogniser.compare('anna.wav', 'call.wav', { others })).decision);
 * ```
 */
export async function enrollBackground(
  recogniser: Recogniser,
  corpus: Corpus,
  work: WorkOptions = {},
): Promise<Speaker[]> {
  checkIsRecogniser(recogniser);
  const people = new Map<string, number[]>();
  for (let row = 0; row < corpus.table.length; row++) {
    const name = cellAt(corpus.table, 'speaker', row) || cellAt(corpus.table, 'id', row);
    const rows = people.get(name) ?? [];
    if (rows.length < MOST_BACKGROUND_RECORDINGS) people.set(name, [...rows, row]);
  }
  const all = [...people];
  const chosen = referencePositions(all.length).map((at) => all[at]);
  const groups = chosen.map(([, rows]) => rows.map((row) => utteranceAt(corpus, row)));
  const skipped: Skipped[] = [];
  const speakers: Speaker[] = [];
  let next = 0;
  for await (const heard of hearGroups(recogniser, groups, skipped, { ...work, stage: 'Background' })) {
    const [name] = chosen[next++];
    // Another corpus may use a name for another person, and the voice shows if it is the same.
    if (heard.length > 0) speakers.push(speakerOf(recogniser, `background: ${name}`, heard.map(keptOf)));
  }
  settleSkipped([{ skipped }], { ...work, skipBad: speakers.length > 0 });
  return speakers;
}
