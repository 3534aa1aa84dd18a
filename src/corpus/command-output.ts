import { concatBytes } from '../core/arrays/bytes.js';
import { SonorantError } from '../core/errors.js';
import { platform } from '../core/platform.js';
import { formatBytes } from '../core/text/text.js';

const MOST_OUTPUT_BYTES = 2e9;

/** A command's words, among which are the names of the files that it reads. */
export const wordsOf = (command: string): string[] => command.split(/[\s'"=<]+/);

/** What a manifest's shell command prints, when run in `folder`. */
export async function commandOutput(command: string, folder: string): Promise<Uint8Array> {
  const where = `${command} |`;
  const { runProgram } = platform();
  if (!runProgram) {
    const remedy = "Import from 'sonorant/node'.";
    throw new SonorantError('unsupported', { where, problem: 'Running a command needs Node.', remedy });
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of runProgram('sh', ['-c', 'cd "$1" && eval "$2"', 'sh', folder, command])) {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= MOST_OUTPUT_BYTES) continue;
      const problem = `The command printed more than ${formatBytes(MOST_OUTPUT_BYTES)}.`;
      throw new SonorantError('limit', { where, problem, remedy: 'Save its output, and list that file.' });
    }
  } catch (error) {
    if (!(error instanceof SonorantError) || error.code !== 'bad-file') throw error;
    const remedy = `Correct the command. It ran in ${folder}, which \`root\` changes.`;
    throw new SonorantError('bad-file', { where, problem: error.problem, remedy });
  }
  return concatBytes(chunks);
}
