#!/usr/bin/env node
import { reportFailure } from './failure.js';
import { buildProgram } from './program.js';

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportFailure(error);
  process.exit();
});

try {
  const args = process.argv.slice(2);
  const program = await buildProgram(args[0] === 'help' ? args[1] : args[0]);
  await program.parseAsync(args, { from: 'user' });
} catch (error) {
  reportFailure(error);
}
