import { Option, type Command } from 'commander';
import { counted, formatCount } from '../../../core/text/text.js';
import { loadModel } from '../../../models/model-file.js';
import type { Ubm } from '../../../models/statistics/ubm.js';
import { buildStatistics, rowsToMask } from '../../../extraction/vectors/build-statistics.js';
import { openModelData } from '../../../extraction/vectors/model-data.js';
import { readMask } from '../../../extraction/vectors/read-mask.js';
import { readRanges } from '../../../extraction/vectors/read-ranges.js';
import { addExamples, jsonFlag, textOptionsOf } from '../../flags/flags.js';
import { dtypeFlag, pruneFlag } from '../../flags/model-flags.js';
import { addSubsetFlags, subsetOf, type SubsetFlags } from '../../flags/subset-flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, deviceFlag, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends SubsetFlags, WorkFlags, JsonFlag {
  readonly ubm: string;
  readonly out: string;
  readonly per: 'item' | 'row';
  readonly ranges?: string;
  readonly mask?: string;
  readonly second?: boolean;
  readonly centred: boolean;
  readonly prune?: number;
  readonly dtype: 'float32' | 'float64';
  readonly skipBad?: boolean;
}

async function run(path: string, flags: Flags): Promise<void> {
  const ubm = loadModel<Ubm>(flags.ubm, 'gmm', 'full-gmm');
  const data = openModelData(path);
  const per = flags.ranges === undefined ? flags.per : readRanges(flags.ranges, textOptionsOf(flags));
  const mask = flags.mask === undefined ? undefined : readMask(flags.mask, rowsToMask(data));
  const { store, frames, noSpeech, computed, reused, skipped } = await withWork(flags, async (work) =>
    buildStatistics(await subsetOf(data, flags, work), flags.out, { ...flags, ...work, ubm, per, mask }),
  );
  const { rows: components, cols: dimensions } = ubm.means;
  const result = {
    store: flags.out,
    items: store.length,
    components,
    dimensions,
    frames,
    noSpeech,
    computed,
    reused,
    skipped,
  };
  printResult(flags, result, () => [
    `${flags.out}: ${counted(store.length, 'item')}, ${components} × ${dimensions}, from ${counted(frames, 'frame')}`,
    `Computed ${formatCount(computed)}, reused ${formatCount(reused)}, skipped ${formatCount(skipped.length)}; ${formatCount(noSpeech)} without speech.`,
  ]);
}

export function define(command: Command): void {
  command
    .argument('<data>', 'a store of features, or a .npy matrix with a frame in each row')
    .requiredOption('--ubm <model>', 'the background model, diagonal or full')
    .requiredOption('--out <store>', 'the store to write or bring up to date')
    .addOption(
      new Option('--per <unit>', 'sum each item, or each input row alone')
        .choices(['item', 'row'])
        .default('item'),
    )
    .addOption(
      new Option('--ranges <csv>', 'sum ranges of rows: columns start, end, and for a store item').conflicts(
        'per',
      ),
    )
    .option('--mask <file>', 'for a matrix: 1 for each row that counts and 0 for the rest, as .npy or text')
    .option('--second', 'also keep second-order sums')
    .option('--no-centred', "sum the frames as they are, not about each component's mean")
    .addOption(pruneFlag())
    .addOption(dtypeFlag('float64'))
    .option('--skip-bad', 'leave out items that are not finite, instead of failing')
    .addOption(deviceFlag())
    .addOption(jsonFlag())
    .action(run);
  addExamples(addSubsetFlags(addWorkFlags(command)), {
    'sonorant stats features --ubm ubm.safetensors --out stats': 'A row for each utterance',
    'sonorant stats frames.npy --ubm ubm.safetensors --ranges ranges.csv --out stats':
      'A row for each range of a matrix',
  });
}
