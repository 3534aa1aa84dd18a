import { Option, type Command } from 'commander';
import { counted } from '../../../core/text/text.js';
import { importStore, type ImportStoreOptions } from '../../../store/exchange/import-store.js';
import { STORE_DTYPES } from '../../../store/store.js';
import { addExamples, encodingFlag, jsonFlag } from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { threadsFlag, withWork, type WorkFlags } from '../../flags/work-flags.js';

interface Flags extends JsonFlag, ImportStoreOptions, Pick<WorkFlags, 'threads'> {
  readonly out: string;
}

export function define(command: Command): void {
  command
    .argument(
      '<files...>',
      '.npz, .safetensors, HDF5, Kaldi ark or scp, WebDataset tar, .npy, or a folder of .npy',
    )
    .requiredOption('--out <store>', 'the store to write')
    .option('--manifest <path>', 'attach the columns of a corpus, a CSV with ids or an utt2spk file')
    .option('--matrix <name>', 'import this one array, which holds an item in each row')
    .option('--ids <file>', 'ids for the rows of a .npy file or of --matrix: a file, or an array beside it')
    .addOption(new Option('--dtype <type>', "the stored type (default: the input's)").choices(STORE_DTYPES))
    .addOption(
      new Option(
        '--vectors-as <shape>',
        'what a 1-D array is (default: a row if floats, else a column)',
      ).choices(['row', 'column']),
    )
    .addOption(encodingFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .action(async (inputs: string[], { out, json, threads, ...options }: Flags) => {
      const { store, ...counts } = await withWork({ threads }, (work) =>
        importStore(inputs, out, { ...options, ...work }),
      );
      const { length: items, arrays, fingerprint } = store;
      const columns = store.table.columns.map(({ name }) => name);
      printResult({ json }, { store: out, items, arrays, columns, fingerprint, ...counts }, () => [
        `Wrote ${counted(items, 'item')} to ${out}, with columns ${columns.join(', ')}.`,
        ...arrays.map(
          ({ name, dtype, rowShape }) => `  ${name}: ${['rows', ...rowShape].join(' × ')}, ${dtype}`,
        ),
      ]);
    });
  addExamples(command, {
    'sonorant import data/train/feats.scp --manifest data/train/utt2spk --out features':
      'From Kaldi, with speakers',
    'sonorant import xvectors.npy --ids ids.txt --out embeddings': 'A matrix with an item in each row',
    'sonorant import vad.ark --vectors-as column --out masks':
      "Kaldi's speech masks, for features --speech-masks",
    'sonorant import shards/*.tar --dtype float16 --out features': 'Several files into one store',
  });
}
