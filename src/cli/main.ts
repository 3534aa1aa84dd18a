#!/usr/bin/env node
import { Command } from 'commander';
import { VERSION } from '../core/version.js';
import { COMMAND_GROUPS, type CommandModule } from './command-list.js';
import { hideCredentials, reportFailure } from './failure.js';

async function buildProgram(args: readonly string[]): Promise<Command> {
  const program = new Command('sonorant')
    .description('Turns speech recordings into training data and speaker models.')
    .version(VERSION)
    .configureOutput({ outputError: (text, write) => write(hideCredentials(text)) })
    .showHelpAfterError('Add --help to see the options and some examples.')
    .addHelpText('after', '\nStart with: sonorant run recordings/ --out results');
  // Only the command that was asked for is loaded, which keeps start-up quick.
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [group, summaries] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(group);
    for (const [name, summary] of Object.entries(summaries)) {
      const command = program.command(name).summary(summary).description(summary);
      if (name !== wanted) continue;
      await import('../node/install.js');
      ((await import(`./commands/${name}.js`)) as CommandModule).define(command);
    }
  }
  return program;
}

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportFailure(error);
  process.exit();
});

try {
  const args = process.argv.slice(2);
  await (await buildProgram(args)).parseAsync(args, { from: 'user' });
} catch (error) {
  reportFailure(error);
}
