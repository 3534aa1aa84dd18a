// Writes docs/commands.md from the built command line's own help.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { COMMAND_GROUPS } from '../dist/cli/command-list.js';
import { buildProgram } from '../dist/cli/program.js';

export const REFERENCE_PATH = fileURLToPath(new URL('../docs/commands.md', import.meta.url));

const INTRODUCTION = `# Commands

This is what \`sonorant COMMAND --help\` prints. \`npm run docs:commands\` writes this page.

Results go to stdout, and progress and warnings to stderr. \`--json\` prints the result as one JSON object. A failure exits with a non-zero status and a message that names the cause and the remedy. [Corpora](corpora.md) lists what a \`corpus\` may be.`;

function helpOf(command) {
  let text = '';
  command.configureOutput({
    writeOut: (part) => (text += part),
    getOutHelpWidth: () => 110,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  return text.replace(/ +$/gm, '').trimEnd();
}

/** A heading and the help, for a command and for each below it. */
function sectionsOf(command, name, depth) {
  return [
    `${'#'.repeat(depth)} ${name}\n\n\`\`\`text\n${helpOf(command)}\n\`\`\``,
    ...command.commands.flatMap((below) => sectionsOf(below, `${name} ${below.name()}`, depth + 1)),
  ];
}

export async function commandReference() {
  const [contents, sections] = [[], []];
  for (const { heading: group, commands: summaries } of Object.values(COMMAND_GROUPS)) {
    const names = Object.keys(summaries);
    contents.push(`- ${group} ${names.map((name) => `[${name}](#${name})`).join(', ')}`);
    sections.push(`## ${group.replace(/:$/, '')}`);
    for (const name of names) {
      const command = (await buildProgram(name)).commands.find((other) => other.name() === name);
      sections.push(...sectionsOf(command, name, 3));
    }
  }
  return `${[INTRODUCTION, contents.join('\n'), ...sections].join('\n\n')}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(REFERENCE_PATH, await commandReference());
