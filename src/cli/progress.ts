import { SingleBar } from 'cli-progress';
import { formatDuration } from '../core/text/text.js';
import type { WorkEvent } from '../core/work/work.js';
import { inCommandTerms } from './command-terms.js';
import { printable } from './print.js';

/** Without a terminal, a stage prints a line this often. */
const LINE_SECONDS = 5;
/** A stage that is over sooner than this leaves no line. */
const BRIEF_SECONDS = 0.5;
const BAR_WIDTH = 24;

export interface ProgressDisplay {
  readonly onEvent: (event: WorkEvent) => void;
  close(): void;
}

/** Shows a job's events on stderr: a bar that moves on a terminal, and elsewhere a line with the bar now and then. */
export function progressDisplay(stream: NodeJS.WriteStream = process.stderr): ProgressDisplay {
  const seconds = (): number => performance.now() / 1000;
  let stage:
    { name: string; started: number; doneAtStart: number; printed: number; detail: string } | undefined;
  let bar: SingleBar | undefined;

  function hideBar(): void {
    bar?.stop();
    bar = undefined;
  }

  function printLine(line: string): void {
    hideBar();
    stream.write(`${printable(line)}\n`);
  }

  function showProgress(name: string, done: number, total: number): void {
    if (stage?.name !== name) {
      stage = { name, started: seconds(), doneAtStart: done, printed: seconds(), detail: '' };
    }
    const elapsed = seconds() - stage.started;
    if (done >= total) {
      if (elapsed < BRIEF_SECONDS) hideBar();
      else printLine(`${name}: done in ${formatDuration(elapsed)}`);
      stage = undefined;
      return;
    }
    const rate = (done - stage.doneAtStart) / elapsed;
    const left = rate > 0 ? `, ${formatDuration((total - done) / rate)} left` : '';
    const status = `${Math.floor((100 * done) / total)}%${left}${stage.detail}`;
    if (stream.isTTY) {
      if (!bar) {
        bar = new SingleBar({
          stream,
          format: '{name} [{bar}] {status}',
          barsize: BAR_WIDTH,
          clearOnComplete: true,
        });
        bar.start(1, done / total, { name, status });
      }
      bar.update(done / total, { name, status });
    } else if (seconds() - stage.printed >= LINE_SECONDS) {
      stage.printed = seconds();
      const filled = '='.repeat(Math.round((BAR_WIDTH * done) / total));
      printLine(`${name} [${filled.padEnd(BAR_WIDTH, '-')}] ${status}`);
    }
  }

  function onEvent(event: WorkEvent): void {
    if (event.type === 'progress') showProgress(event.stage, event.done, event.total);
    else if (event.type === 'iteration') {
      if (stage?.name === event.stage)
        stage.detail = ` (iteration ${event.iteration}, objective ${event.objective.toPrecision(7)})`;
    } else printLine((event.type === 'warning' ? 'warning: ' : '') + inCommandTerms(event.message));
  }

  return { onEvent, close: hideBar };
}
