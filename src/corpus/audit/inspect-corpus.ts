import { warningCounter } from '../../audio/warnings.js';
import { SonorantError, type ErrorCode, type ErrorDetails } from '../../core/errors.js';
import { defineTask, yieldToEvents } from '../../core/work/executor.js';
import type { TextColumn } from '../../core/text/table.js';
import { encodeUtf8 } from '../../core/text/text.js';
import { reportProgress, runInOrder, type WorkOptions } from '../../core/work/work.js';
import { utteranceAt, whereIs, type Corpus, type Utterance } from '../corpus.js';
import { inspectUtterance, type AudioFacts, type FeatureFacts } from './inspect-utterance.js';
import { readingBlocks } from '../reading-blocks.js';

export interface Failure extends Omit<ErrorDetails, 'cause'> {
  readonly code: ErrorCode;
}

export type Inspection = AudioFacts | FeatureFacts | Failure;

/** What is kept for every row of a corpus. */
export interface Measures {
  /** NaN for an unreadable item, and 0 for precomputed features. */
  readonly seconds: Float64Array;
  /** A digest of each row's audio. It is meaningless where `seconds` is NaN. */
  readonly digests: TextColumn;
}

const UTTERANCES_A_TASK = 16;
const DIGEST_LENGTH = 32;

export const inspectTask = defineTask(import.meta.url, 'inspectTask', async (utterances: Utterance[]) => {
  const inspections: Inspection[] = [];
  for (const utterance of utterances) {
    try {
      inspections.push(await inspectUtterance(utterance));
    } catch (error) {
      if (!(error instanceof SonorantError)) throw error;
      inspections.push({
        code: error.code,
        where: error.where,
        problem: error.problem,
        remedy: error.remedy,
      });
    }
  }
  return inspections;
});

/** What an earlier decoding found of some rows. */
export interface KnownFacts {
  has(row: number): boolean;
  get(row: number): AudioFacts;
}

/**
 * Decodes every utterance that is not `known`, in parallel. `visit` sees all that was found, in an order that the
 * data fixes.
 */
export async function inspectCorpus(
  corpus: Corpus,
  work: WorkOptions,
  visit: (row: number, inspection: Inspection) => void = () => {},
  known?: KnownFacts,
): Promise<Measures> {
  const { length } = corpus.table;
  const seconds = new Float64Array(length).fill(NaN);
  const bytes = new Uint8Array(length * DIGEST_LENGTH);
  const blocks = [...readingBlocks(corpus, UTTERANCES_A_TASK)];
  function* inputs(): Generator<Utterance[]> {
    for (const rows of blocks.map((block) => block.filter((row) => !known?.has(row))))
      if (rows.length > 0) yield Array.from(rows, (row) => utteranceAt(corpus, row));
  }
  const outputs = runInOrder(inspectTask, inputs(), work);
  const warnings = warningCounter();
  let done = 0;
  try {
    for (const rows of blocks) {
      const isKnown = known && rows.every((row) => known.has(row));
      const decoded = isKnown ? [] : ((await outputs.next()).value as Inspection[]);
      for (const row of rows) {
        const inspection = known?.has(row) ? known.get(row) : (decoded.shift() as Inspection);
        visit(row, inspection);
        if ('code' in inspection) continue;
        if ('warnings' in inspection && inspection.warnings.length > 0)
          warnings.add(whereIs(corpus, row), inspection.warnings);
        seconds[row] = 'seconds' in inspection ? inspection.seconds : 0;
        bytes.set(encodeUtf8(inspection.digest), row * DIGEST_LENGTH);
      }
      reportProgress(work, `Reading ${corpus.source}`, (done += rows.length), length);
      await yieldToEvents();
    }
  } finally {
    await outputs.return(undefined);
  }
  warnings.report(work);
  const offsets = new Uint32Array(length + 1).map((_, row) => row * DIGEST_LENGTH);
  return { seconds, digests: { name: 'digest', bytes, offsets } };
}
