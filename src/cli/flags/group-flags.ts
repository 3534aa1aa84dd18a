import type { Command } from 'commander';
import { splitNames } from '../../core/text/text.js';
import { isPattern } from '../../corpus/listing/path-pattern.js';

export interface GroupFlags {
  readonly group?: string[];
  readonly keepRecordings: boolean;
}

function addGroups(text: string, earlier: string[] = []): string[] {
  if (text === 'none') return earlier;
  return [...earlier, ...(isPattern(text) ? [text] : splitNames(text))];
}

/** Adds the flags that say what must not cross splits. */
export function addGroupFlags(command: Command, byDefault: string): Command {
  return command
    .option(
      '--group <column>',
      `what must not cross splits: columns, a file-name pattern such as "{song}_*", or none (default: ${byDefault})`,
      addGroups,
    )
    .option('--no-keep-recordings', 'let segments of one recording lie in different splits');
}
