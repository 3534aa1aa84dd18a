import type { Command } from 'commander';
import { formatBytes } from '../../../core/text/text.js';
import { cleanCaches } from '../../../store/cache/clean-caches.js';
import { addExamples, jsonFlag } from '../../flags/flags.js';
import { alignColumns, printResult, type JsonFlag } from '../../print.js';

const LABELS = { cache: 'cache', checkpoint: 'unfinished build in', partial: 'half-written file' };

export function define(command: Command): void {
  command
    .argument('[folder]', 'where to look, at any depth', '.')
    .option('--dry-run', 'list what would be removed, and remove nothing')
    .addOption(jsonFlag())
    .action((folder: string, flags: JsonFlag & { dryRun?: boolean }) => {
      const { dryRun = false } = flags;
      const report = cleanCaches(folder, { dryRun });
      printResult(flags, { dryRun, ...report }, () => [
        ...alignColumns(
          report.removed.map(({ path, kind, bytes }) => [formatBytes(bytes), `${LABELS[kind]} ${path}`]),
        ),
        ...report.kept.map(({ path, reason }) => `Kept ${path}: ${reason}`),
        report.removed.length === 0
          ? 'Nothing to remove.'
          : `${dryRun ? 'Would free' : 'Freed'} ${formatBytes(report.bytes)}.`,
      ]);
    });
  addExamples(command, {
    'sonorant clean results': "Remove a run's work folder, keeping its model, scores and report",
    'sonorant clean --dry-run': 'See what there is under this folder',
  });
}
