import { encodeNpy } from '../../core/io/npy.js';
import { encodeUtf8 } from '../../core/text/text.js';
import { reportProgress, workOf } from '../../core/work/work.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { encodeWebDataset, type TarSample } from '../../store/formats/tar-writer.js';
import { batchReader } from '../batches/iterate.js';
import { iterateOptionsOf } from './batch-options.js';
import { batchSamples, type BatchSample, type Naming } from './batch-samples.js';
import type { BatchSettings } from './batch-settings.js';
import { prepareBatches } from './prepare-batches.js';
import { preparedBatches } from './prepared-batches.js';

/** What a tar of batches holds. The counts grow as it is read. */
export interface BatchTarSummary {
  batches: number;
  /** Without fill. */
  items: number;
  readonly stepsPerEpoch: number;
  /** What the codes of each label array mean. */
  readonly labels: Readonly<Record<string, readonly string[]>>;
}

/** WebDataset readers fold case, and take all after the first dot as the extension. */
const IN_A_TAR: Naming = {
  nameOf: (name) => name.replace(/[^\p{L}\p{N}_-]/gu, '_').toLowerCase(),
  reserved: [],
};

function tarSampleOf({ arrays, lists, info }: BatchSample): TarSample {
  const files: Record<string, Uint8Array[]> = {};
  for (const [name, tensor] of Object.entries(arrays)) files[`${name}.npy`] = encodeNpy(tensor);
  for (const [name, value] of Object.entries({ ...lists, batch: info }))
    files[`${name}.json`] = [encodeUtf8(JSON.stringify(value))];
  return { key: `${String(info.epoch).padStart(4, '0')}-${String(info.index).padStart(8, '0')}`, files };
}

/** The batches of a store or corpus as a WebDataset tar, a sample for each. Settings are checked before any bytes. */
export async function batchTar(
  path: string,
  settings: BatchSettings,
  options: CorpusOptions = {},
): Promise<{ chunks: AsyncIterable<Uint8Array>; summary: BatchTarSummary }> {
  const reading = { ...iterateOptionsOf(settings), ...workOf(options) };
  const configured = await preparedBatches(await prepareBatches(path, settings, options), options);
  const iterator = batchReader(configured.batches, reading);
  const summary = { batches: 0, items: 0, stepsPerEpoch: iterator.stepsPerEpoch, labels: configured.labels };

  async function* samples(): AsyncGenerator<TarSample> {
    for await (const sample of batchSamples(iterator, configured, IN_A_TAR)) {
      summary.batches++;
      summary.items += sample.info.size;
      if (iterator.steps < Infinity)
        reportProgress(options, 'Batches', sample.info.state.step, iterator.steps);
      yield tarSampleOf(sample);
    }
  }
  return { chunks: encodeWebDataset(samples()), summary };
}
