import { files } from '../../core/platform.js';
import { textAt, type TextColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { listsExactly, readKeys } from '../../corpus/formats/kaldi.js';
import { JOINTS, kaldiKeys, utteranceKeysWith } from '../../corpus/writers/kaldi/kaldi-keys.js';
import type { Store } from '../store.js';

/**
 * The keys that a data directory has for a store's items, or undefined to keep their ids. Unless `speakerPrefix`
 * decides, they are those of an `utt2spk` beside the script.
 */
export function dataDirectoryKeys(
  store: Store,
  script: string,
  options: WorkOptions & { readonly speakerPrefix?: boolean },
): TextColumn | undefined {
  const { table } = store;
  if (options.speakerPrefix === false) return undefined;
  const utt2spk = files().path.join(files().path.dirname(script), 'utt2spk');
  if (files().stat(utt2spk)?.kind === 'file') {
    const listed = indexTexts(readKeys(utt2spk));
    for (const joint of JOINTS) {
      const keys = utteranceKeysWith(table, joint);
      const { firstRows } = indexTexts(keys);
      const isListed = (_: number, row: number): boolean => listed.rowOf(textAt(keys, row)) >= 0;
      if (!firstRows.some(isListed) || firstRows.some((first, row) => first !== row)) continue;
      if (joint) note(options, `Each key starts with its speaker, as in ${utt2spk}.`);
      if (!listsExactly(utt2spk, keys))
        warn(
          options,
          `${script} and ${utt2spk} list different utterances. Kaldi's fix_data_dir.sh keeps those in both.`,
        );
      return keys;
    }
    warn(options, `${utt2spk} lists none of the store's items.`);
  }
  return options.speakerPrefix
    ? kaldiKeys(table, (row) => `item "${store.idAt(row)}"`, options).ids
    : undefined;
}
