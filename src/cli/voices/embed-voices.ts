// The embeddings that `cluster` and `leaks --voices` compare.
import type { Command } from 'commander';
import { SonorantError } from '../../core/errors.js';
import { findColumn } from '../../core/text/table.js';
import type { WorkOptions } from '../../core/work/work.js';
import type { Corpus } from '../../corpus/corpus.js';
import { embedCorpus } from '../../speakers/batch/embed-corpus.js';
import type { Store } from '../../store/store.js';
import { addEncoderFlags, modelFlag, recogniserOf, type RecogniserFlags } from '../flags/recogniser-flags.js';

export interface VoiceFlags extends RecogniserFlags {
  readonly skipBad?: boolean;
}

export function addVoiceFlags(command: Command): Command {
  command
    .addOption(
      modelFlag(
        "what tells voices apart: neural, starter, or a run's folder or model file (default: neural)",
      ),
    )
    .option('--skip-bad', 'leave out files whose voice cannot be heard, instead of failing');
  return addEncoderFlags(command);
}

/** A store of the corpus's embeddings at `out`. */
export async function embedVoices(
  corpus: Corpus,
  out: string,
  flags: VoiceFlags,
  work: WorkOptions,
): Promise<Store> {
  if (!findColumn(corpus.table, 'path')) {
    const remedy = 'Give recordings, or stores from `sonorant embed`.';
    throw new SonorantError('bad-data', { where: corpus.source, problem: 'It leads to no audio.', remedy });
  }
  const model = await recogniserOf({ ...flags, model: flags.model ?? 'neural' }, work);
  return (await embedCorpus(model, corpus, out, { skipBad: flags.skipBad, ...work })).store;
}
