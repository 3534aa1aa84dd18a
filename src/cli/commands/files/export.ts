import { Option, type Command } from 'commander';
import { counted } from '../../../core/text/text.js';
import { EXPORT_FORMATS, exportStore, type ExportFormat } from '../../../store/exchange/export-store.js';
import { openStore } from '../../../store/open-store.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { withWork } from '../../flags/work-flags.js';

interface Flags extends JsonFlag {
  readonly out: string;
  readonly format?: ExportFormat;
  readonly array?: string;
  readonly vectors?: boolean;
  readonly speakerPrefix?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<store>', 'the store to export')
    .requiredOption(
      '--out <path>',
      '.npz, .safetensors, .h5, .ark, .tar, .npy, .csv (the columns), or a folder for .npy files',
    )
    .addOption(new Option('--format <name>', 'the format, whatever the extension').choices(EXPORT_FORMATS))
    .option('--array <name>', 'the array to write (default: features, or in a tar all)')
    .option('--vectors', 'write items of one row or one column as 1-D arrays')
    .option(
      '--speaker-prefix',
      "give Kaldi's archive the keys that `manifest` writes (default: if an utt2spk is beside it)",
    )
    .option('--no-speaker-prefix', 'keep the ids as keys')
    .addOption(jsonFlag())
    .action(async (path: string, { out, format, array, vectors, speakerPrefix, json }: Flags) => {
      const store = openStore(path);
      const result = await withWork({ threads: 1 }, (work) =>
        exportStore(store, out, { format, array, vectors, speakerPrefix, ...work }),
      );
      printResult({ json }, result, () => [
        `Wrote ${counted(result.items, 'item')} to ${result.files.join(' and ')}.`,
      ]);
    });
  addExamples(command, {
    'sonorant export features --out features.npz': 'For NumPy: an array for each id',
    'sonorant export features --out data/train/feats.ark':
      'For Kaldi: feats.ark and feats.scp, with the keys of that data directory',
    'sonorant export embeddings --out ivectors.ark --vectors': "For Kaldi's i-vector and PLDA tools",
  });
}
