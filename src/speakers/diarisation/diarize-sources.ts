// Who spoke when, in any number of recordings: survey them, embed their blocks in parallel, then cluster each.
import { errorFromPlain } from '../../core/errors.js';
import { counted, formatCount } from '../../core/text/text.js';
import { note, reportProgress, runInOrder, warn, type WorkOptions } from '../../core/work/work.js';
import { sortedTurns, type Turn } from '../../corpus/turns/turn.js';
import { settleSkipped, type Skipped } from '../batch/skipped.js';
import { networkOf } from '../recogniser-model.js';
import { countRangeOf, type CountOptions } from './cluster-voices.js';
import { labelPieces, type PlacedPiece } from './label-pieces.js';
import { nameVoices, type FoundSpeaker, type NamingOptions } from './name-voices.js';
import { blockCount, blockTask, surveyTask, type BlockInput, type Models } from './recording-tasks.js';
import { VOICE_SCALES } from './voice-scale.js';

export interface DiarizedRecording {
  readonly id: string;
  readonly seconds: number;
  readonly speakers: readonly FoundSpeaker[];
}

export interface Diarization {
  /** By recording, then by time. Those of different people may overlap. */
  readonly turns: readonly Turn[];
  readonly recordings: readonly DiarizedRecording[];
  /** With `skipBad`. */
  readonly skipped: readonly Skipped[];
}

type Options = CountOptions &
  NamingOptions &
  WorkOptions & { readonly skipBad?: boolean; readonly channel?: number | 'mix' };
type Surveyed = Omit<BlockInput, 'block'>;
export type Job = Pick<Surveyed, 'source' | 'cache'>;

const [READING, LISTENING] = ['Reading recordings', 'Listening for voices'];

async function surveyAll(
  models: Models,
  jobs: readonly Job[],
  options: Options,
): Promise<[Surveyed[], Skipped[]]> {
  const surveyed: Surveyed[] = [];
  const bad: Skipped[] = [];
  reportProgress(options, READING, 0, jobs.length);
  for await (const survey of runInOrder(
    surveyTask,
    jobs.map(({ source }) => source),
    options,
  )) {
    const job = jobs[surveyed.length + bad.length];
    if ('error' in survey) {
      const error = errorFromPlain(survey.error);
      if (jobs.length === 1) throw error;
      const { id, where } = job.source;
      const problem = error.message.startsWith(`${where}: `)
        ? error.message.slice(where.length + 2)
        : error.message;
      bad.push({ id, where, problem });
    } else {
      for (const { message, code } of survey.cautions) warn(options, message, code);
      surveyed.push({ ...job, models, survey });
    }
    reportProgress(options, READING, surveyed.length + bad.length, jobs.length);
  }
  const skipBad = options.skipBad && surveyed.length > 0;
  return [surveyed, settleSkipped([{ skipped: bad }], { onEvent: options.onEvent, skipBad })];
}

async function finish(
  recording: Surveyed,
  pieces: readonly PlacedPiece[],
  options: Options,
): Promise<[DiarizedRecording, Turn[]]> {
  const { models, source, survey } = recording;
  const isTelephone = 2 * pieces.filter(({ isNarrow }) => isNarrow).length > pieces.length;
  const scale = VOICE_SCALES[!networkOf(models.model) ? 'statistics' : isTelephone ? 'telephone' : 'network'];
  const isTracked = !!('encoder' in models ? models.segmenter : models.detector);
  const voices = labelPieces(pieces, scale, isTracked, options);
  const { least, most } = countRangeOf(options);
  if (voices.length === 0) warn(options, `No speech was found in ${source.where}.`, 'no-speech');
  else if (voices.length < least)
    warn(
      options,
      `${source.where} has speech enough for only ${counted(voices.length, 'speaker')}.`,
      'other-count',
    );
  else if (voices.length > most)
    warn(
      options,
      `${source.where} has voices on ${voices.length} channels, which count as different people. Pass \`channel: "mix"\` if they are not.`,
      'other-count',
    );
  const speakers = await nameVoices(voices, recording, options);
  const turns = voices.flatMap((voice, v) => {
    const { name: speaker, channel } = speakers[v];
    return voice.turns.map((span) => ({
      recording: source.id,
      speaker,
      ...span,
      ...(channel !== undefined && { channel }),
    }));
  });
  return [{ id: source.id, seconds: survey.seconds, speakers }, turns];
}

export async function diarizeSources(
  models: Models,
  jobs: readonly Job[],
  options: Options,
): Promise<Diarization> {
  const [surveyed, skipped] = await surveyAll(models, jobs, options);
  function* blocks(): Generator<BlockInput> {
    for (const recording of surveyed)
      for (let block = 0; block < blockCount(recording.survey); block++) yield { ...recording, block };
  }
  const total = surveyed.reduce((count, { survey }) => count + blockCount(survey), 0);
  const results = runInOrder(blockTask, blocks(), options);
  const finished: [DiarizedRecording, Turn[]][] = [];
  let [done, reused] = [0, 0];
  if (total > 0) reportProgress(options, LISTENING, 0, total);
  try {
    for (const recording of surveyed) {
      const pieces: PlacedPiece[] = [];
      for (let left = blockCount(recording.survey); left > 0; left--) {
        const next = await results.next();
        if (next.done) break;
        pieces.push(...next.value.pieces);
        reused += Number(next.value.isReused);
        reportProgress(options, LISTENING, ++done, total);
      }
      finished.push(await finish(recording, pieces, options));
    }
  } finally {
    await results.return(undefined);
  }
  if (reused > 0) note(options, `${LISTENING}: reused ${formatCount(reused)} of ${counted(total, 'block')}`);
  return {
    turns: sortedTurns(finished.flatMap(([, turns]) => turns)),
    recordings: finished.map(([one]) => one),
    skipped,
  };
}
