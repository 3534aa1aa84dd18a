import { Command } from 'commander';
import { VERSION } from '../core/version.js';
import { COMMAND_GROUPS, type CommandModule } from './command-list.js';
import { printableError } from './failure.js';

const FIRST_STEPS = `
Examples, where recordings/ has a subfolder of audio for each person:
  sonorant enroll recordings/ && sonorant identify call.wav
  sonorant diarize call.wav --out call.rttm
  sonorant features recordings/ --preset kaldi-fbank --out feats
  sonorant run recordings/ --out results`;

/** The command line, with only the `wanted` command loaded, which keeps start-up quick. */
export async function buildProgram(wanted?: string): Promise<Command> {
  const program = new Command('sonorant')
    .description('Turns speech recordings into training data and speaker decisions.')
    .version(VERSION)
    .configureOutput({ outputError: (text, write) => write(printableError(text)) })
    .showHelpAfterError('Add --help to see the options and some examples.')
    .addHelpText('after', FIRST_STEPS);
  for (const [group, { heading, commands }] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const [name, summary] of Object.entries(commands)) {
      const command = program.command(name).summary(summary).description(summary);
      if (name !== wanted) continue;
      await import('../node/install.js');
      ((await import(`./commands/${group}/${name}.js`)) as CommandModule).define(command);
    }
  }
  return program;
}
