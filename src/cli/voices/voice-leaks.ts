// `sonorant leaks --voices`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { columnTexts } from '../../core/text/table.js';
import { formatCount } from '../../core/text/text.js';
import type { WorkOptions } from '../../core/work/work.js';
import { whereIs, type Corpus } from '../../corpus/corpus.js';
import {
  findVoiceLeaks,
  type MisfiledClip,
  type VoiceLeaks,
} from '../../speakers/clustering/find-voice-leaks.js';
import { checkGroupCount } from '../../speakers/clustering/find-voices.js';
import type { Store } from '../../store/store.js';
import { embedVoices, type VoiceFlags } from './embed-voices.js';

export async function voiceLeaksAmong(
  splits: readonly (Corpus | Store)[],
  flags: VoiceFlags & { readonly queueFolder?: string },
  work: WorkOptions,
): Promise<VoiceLeaks> {
  const unnamed = splits.filter(({ table }) => !table.columns.some(({ name }) => name === 'speaker'));
  checkGroupCount(unnamed.reduce((sum, { table }) => sum + table.length, 0));
  const scratch = mkdtempSync(join(flags.queueFolder ?? tmpdir(), 'sonorant-voices-'));
  const stores: Store[] = [];
  try {
    for (const split of splits)
      stores.push(
        'root' in split ? await embedVoices(split, join(scratch, String(stores.length)), flags, work) : split,
      );
    const rows = splits.map(({ table }) => new Map(columnTexts(table, 'id').map((id, row) => [id, row])));
    const placeOf = (side: number, item: number): string => {
      const [split, id] = [splits[side], stores[side].idAt(item)];
      return 'root' in split ? whereIs(split, rows[side].get(id) ?? 0) : `${split.path}, "${id}"`;
    };
    return await findVoiceLeaks(stores, { whereIs: placeOf, ...work });
  } finally {
    for (const store of stores) store.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function describeMisfiled(misfiled: readonly MisfiledClip[], most: number): string[] {
  return [
    `Clips that do not sound like their speaker: ${misfiled.length > 0 ? formatCount(misfiled.length) : 'none'}`,
    ...misfiled
      .slice(0, most)
      .map(
        ({ where, speaker, soundsLike }) =>
          `  ${where}: filed under ${speaker}${soundsLike ? `, and sounds like ${soundsLike}` : ''}`,
      ),
    ...(misfiled.length > most
      ? [`  and ${formatCount(misfiled.length - most)} more, which --json lists`]
      : []),
  ];
}
