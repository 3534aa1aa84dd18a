import type { Command } from 'commander';
import { SonorantError } from '../../../core/errors.js';
import { counted, formatBytes, listSome } from '../../../core/text/text.js';
import { checkStore } from '../../../store/check-store.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { printResult, type JsonFlag } from '../../print.js';
import { addWorkFlags, withWork, type WorkFlags } from '../../flags/work-flags.js';

export function define(command: Command): void {
  addWorkFlags(command)
    .argument('<store>', 'the store to check')
    .addOption(jsonFlag())
    .action(async (path: string, flags: JsonFlag & WorkFlags) => {
      const result = await withWork(flags, (work) => checkStore(path, work));
      const { ok, items, files, bytes, damaged } = result;
      printResult(flags, result, () =>
        ok
          ? [
              `${path} is intact: ${counted(items, 'item')} in ${counted(files, 'file')}, ${formatBytes(bytes)}.`,
            ]
          : damaged.map(
              ({ file, problem, ids }) =>
                `${file}: ${problem}${ids.length > 0 ? ` It holds ${listSome(ids)}.` : ''}`,
            ),
      );
      if (ok) return;
      throw new SonorantError('bad-file', {
        where: path,
        problem: `${counted(damaged.length, 'file is', 'files are')} damaged.`,
        remedy:
          'Delete what is listed and run the command that made the store again, or restore it from a copy.',
      });
    });
  addExamples(command, { 'sonorant check features': 'After copying a store to another machine' });
}
