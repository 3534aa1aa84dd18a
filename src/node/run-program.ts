import { SonorantError } from '../core/errors.js';
import type { ProgramOptions } from '../core/platform.js';
import { systemCodeOf } from './files/file-errors.js';

const KEPT_ERROR_CHARACTERS = 2000;

/** Runs a program without a shell and yields its standard output. Leaving early stops the program. */
export async function* runProgram(
  program: string,
  args: readonly string[],
  input?: Uint8Array,
  { harmless }: ProgramOptions = {},
): AsyncGenerator<Uint8Array> {
  const { spawn } = await import('node:child_process');
  const child = spawn(program, args);
  let complaints = '';
  child.stderr.on('data', (chunk: Buffer) => {
    complaints = (complaints + chunk.toString()).replace(harmless ?? '', '').slice(-KEPT_ERROR_CHARACTERS);
  });
  const ended = new Promise<Error | number | null>((resolve) =>
    child.on('error', resolve).on('close', resolve),
  );
  // A program may finish without reading all of its input; its exit status is what counts.
  child.stdin.on('error', () => {}).end(input);
  try {
    yield* child.stdout as AsyncIterable<Uint8Array>;
    const outcome = await ended;
    if (outcome === 0 && !(harmless && complaints)) return;
    if (systemCodeOf(outcome) === 'ENOENT') {
      throw new SonorantError('unsupported', {
        problem: `${program} was not found.`,
        remedy: 'Install it and put it on PATH.',
      });
    }
    const lastLine = complaints.trim().split('\n').at(-1)?.replace(/\.$/, '');
    throw new SonorantError('bad-file', {
      problem: `${program} failed: ${lastLine || String(outcome ?? 'it was stopped')}.`,
      remedy: 'Check its input.',
    });
  } finally {
    child.kill('SIGKILL');
  }
}
