import { SonorantError } from '../../../core/errors.js';
import { columnOf } from '../../../core/text/table.js';
import { indexTexts } from '../../../core/text/text-index.js';
import { defineTask } from '../../../core/work/executor.js';
import { reportProgress, runInOrder, type WorkOptions } from '../../../core/work/work.js';
import { recordingAt, whereIs, type Corpus, type Utterance } from '../../corpus.js';
import { statedLength, type RecordingLength } from '../../formats/stated-length.js';
import { openUtterance } from '../../utterance-audio.js';

/** The length of each row's file, or why it is unknown. Rows of one file share an entry. */
export interface RecordingLengths {
  /** For each row, the first row with the same file. */
  readonly firstRows: Uint32Array;
  /** By first row. */
  readonly found: (RecordingLength | string)[];
}

const RECORDINGS_A_TASK = 8;

/** What the headers of WAV and FLAC files state. Refuses what no wav.scp can list. */
export function statedLengths(corpus: Corpus): RecordingLengths {
  const { firstRows } = indexTexts(columnOf(corpus.table, 'path'));
  const found = new Array<RecordingLength | string>(firstRows.length);
  firstRows.forEach((first, row) => {
    if (first !== row) return;
    const { path, command, embeddedRow, timeAxis, npyRate } = recordingAt(corpus, row);
    const where = whereIs(corpus, row);
    if (embeddedRow !== undefined || timeAxis || npyRate) {
      const remedy = 'Write a CSV manifest instead.';
      throw new SonorantError('bad-data', { where, problem: 'A wav.scp can only list audio files.', remedy });
    }
    if (/[\r\n]/.test(command ?? path)) {
      const problem = 'The path has a line break in it.';
      throw new SonorantError('bad-data', { where, problem, remedy: 'Rename the file.' });
    }
    found[row] =
      (command === undefined ? statedLength(path) : undefined) ??
      `${where}: No header states its length, which exportKaldiDirectory would measure.`;
  });
  return { firstRows, found };
}

async function decodedLength(recording: Utterance): Promise<RecordingLength | string> {
  try {
    const reader = await openUtterance(recording);
    try {
      let samples = 0;
      for await (const [chunk] of reader.chunks({ channel: 0 })) samples += chunk.length;
      return { seconds: samples / reader.sampleRate, channels: reader.channelCount };
    } finally {
      reader.close();
    }
  } catch (error) {
    if (error instanceof SonorantError) return error.message;
    throw error;
  }
}

export const lengthsTask = defineTask(import.meta.url, 'lengthsTask', async (recordings: Utterance[]) => {
  const lengths: (RecordingLength | string)[] = [];
  for (const recording of recordings) lengths.push(await decodedLength(recording));
  return lengths;
});

/** The stated lengths, with the other files decoded in parallel. */
export async function measuredLengths(corpus: Corpus, work: WorkOptions): Promise<RecordingLengths> {
  const lengths = statedLengths(corpus);
  const unknown = lengths.firstRows.filter((_, row) => typeof lengths.found[row] === 'string');
  function* blocks(): Generator<Utterance[]> {
    for (let start = 0; start < unknown.length; start += RECORDINGS_A_TASK)
      yield Array.from(unknown.subarray(start, start + RECORDINGS_A_TASK), (row) => recordingAt(corpus, row));
  }
  let done = 0;
  for await (const block of runInOrder(lengthsTask, blocks(), work)) {
    for (const length of block) lengths.found[unknown[done++]] = length;
    reportProgress(work, 'Measuring recordings', done, unknown.length);
  }
  return lengths;
}
