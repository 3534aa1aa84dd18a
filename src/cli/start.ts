import { fileError, systemCodeOf } from '../node/files/file-errors.js';
import { reportFailure } from './failure.js';
import { buildProgram } from './program.js';

let outputError: Error | undefined;
process.stdout.on('error', (error: Error) => {
  outputError = error;
  process.exit();
});
process.on('exit', () => {
  // --help exits before its error is emitted.
  const error = outputError ?? process.stdout.errored;
  // A reader such as `head` may leave before the output ends.
  if (error && systemCodeOf(error) !== 'EPIPE') reportFailure(fileError('standard output', error));
});
// Losing the progress lines is no reason to lose the job.
process.stderr.on('error', () => {});

try {
  const args = process.argv.slice(2);
  const program = await buildProgram(args[0] === 'help' ? args[1] : args[0]);
  await program.parseAsync(args, { from: 'user' });
} catch (error) {
  reportFailure(error);
}
