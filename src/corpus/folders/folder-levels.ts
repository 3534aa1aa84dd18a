// In a folder of no known layout, which level of subfolders names the speakers.
import type { TextColumn } from '../../core/text/table.js';
import { listSome } from '../../core/text/text.js';
import { note, warn } from '../../core/work/work.js';
import type { CorpusOptions } from '../corpus.js';
import { computeColumn } from '../listing/listing.js';
import { areSplits, resembleSplits, splitKind } from './split-names.js';

/** A lone folder of such a name holds the speakers; it is not one. */
const AUDIO_FOLDER = /^(audios?|wavs?\d*|flac|mp3|clips|data|recordings|speakers)$/i;
/** Such as `day1`, `2024-05-01` or `may`. A lone folder that holds only these is one speaker's. */
const SITTING =
  /^((sess?(ion)?|day|week|visit|take|part|chapter)[-_ ]?\d+|(19|20)\d\d[-_.]?[01]\d([-_.]?[0-3]\d)?|(jan|febr)uary|march|april|may|june|july|august|(septem|octo|novem|decem)ber)$/i;

/** Counted from 0, below the corpus's folder. */
interface Levels {
  readonly speaker: number;
  readonly split?: number;
  /** Whether a folder was passed over that could have been a speaker's. */
  readonly isDoubtful: boolean;
}

const foldersOf = (path: string): string[] => path.split('/').slice(0, -1);

/** The first level that is neither the splits nor a lone folder around several others. */
function levelsOf(trails: readonly string[][]): Levels {
  const namesAt = (level: number): string[] => [...new Set(trails.flatMap((trail) => trail[level] ?? []))];
  let split: number | undefined;
  let isDoubtful = false;
  for (let level = 0; ; level++) {
    const names = namesAt(level);
    const isLone = names.length === 1;
    const wraps = isLone && trails.every((trail) => trail.length !== level + 1);
    if (isLone && AUDIO_FOLDER.test(names[0])) continue;
    const isLoneSplit = isLone && (wraps ? splitKind(names[0]) >= 0 : /^train(ing)?$/i.test(names[0]));
    if (split === undefined && (isLoneSplit || areSplits(names))) split = level;
    else if (!wraps || trails.length === 1 || namesAt(level + 1).every((name) => SITTING.test(name)))
      return { speaker: level, split, isDoubtful };
    isDoubtful = true;
  }
}

function explain(folder: string, paths: readonly string[], levels: Levels, options: CorpusOptions): void {
  const { speaker, split, isDoubtful } = levels;
  const deeper = paths.find((path) => foldersOf(path).length > speaker + 1);
  const names = [...new Set(paths.flatMap((path) => foldersOf(path)[speaker] ?? []))];
  if (deeper === undefined && names.length > 0 && resembleSplits(names)) {
    const how = 'Give `pattern`: "{split}/*" if they are splits, or "{speaker}/*" if they are speakers.';
    return warn(
      options,
      `${folder}: subfolders with the names of splits were taken as speakers (${listSome(names, 3)}). ${how}`,
    );
  }
  if (deeper === undefined && !isDoubtful) return;
  const example = deeper ?? paths.find((path) => foldersOf(path).length > speaker);
  if (example === undefined) {
    const how = 'To take them from file names, give `pattern`, such as "{speaker}_*".';
    return note(options, `${folder}: its subfolders are splits, so they name no speakers. ${how}`);
  }
  const trail = foldersOf(example);
  const patternFor = (level: number): string =>
    `${Array.from({ length: level }, (_, i) => (i === split && level === speaker ? '{split}/' : '*/')).join('')}{speaker}/**`;
  const other = deeper === undefined ? speaker - 1 : trail.length - 1;
  warn(
    options,
    `${folder}: the speakers were taken from level ${speaker + 1} of the subfolders, so "${example}" is spoken by "${trail[speaker]}". ` +
      `Confirm that with \`pattern\` "${patternFor(speaker)}", or choose another level: "${patternFor(other)}" gives "${trail[other]}".`,
  );
}

/** The columns `speaker` and `split`, where subfolders give them. A choice among levels is reported. */
export function columnsFromLevels(
  folder: string,
  paths: readonly string[],
  options: CorpusOptions,
): TextColumn[] {
  const parents = new Set(paths.map((path) => path.slice(0, path.lastIndexOf('/') + 1)));
  const levels = levelsOf(Array.from(parents, foldersOf));
  if (!/[{<]speaker[}>]/.test(options.pattern ?? '')) explain(folder, paths, levels, options);
  return (['speaker', 'split'] as const)
    .map((name) =>
      // macOS may store a name with its accents as separate characters.
      computeColumn(
        name,
        paths.length,
        (row) => foldersOf(paths[row])[levels[name] ?? -1]?.normalize() ?? '',
      ),
    )
    .filter(({ bytes }) => bytes.length > 0);
}
