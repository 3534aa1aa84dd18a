// Runs the examples of a page of the manual, as docs/contributing.md describes.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { attempt } from './programs.js';
import { scratchFolder } from './scratch.js';

export function blocksOf(markdown: string) {
  return [...markdown.matchAll(/^( *)```(.*)\n([^]*?)^\1```$/gm)].map((match) => ({
    fence: match[2].trim(),
    code: match[3].replace(new RegExp(`^${match[1]}`, 'gm'), ''),
    line: markdown.slice(0, match.index).split('\n').length,
  }));
}

/** Gives a function that puts `recordings/`, `corpus.csv` and `call.wav` into a folder. */
export function exampleFiles() {
  const size = { speakers: 8, utterances: 10, wordsPerUtterance: 2 };
  const source = dirname(writeSyntheticCorpus(scratchFolder(), size));
  return (folder: string) => {
    // Without our hidden ledgers, they are a user's own files.
    cpSync(source, folder, { recursive: true, filter: (path) => !basename(path).startsWith('.') });
    const speaker = join(folder, 'recordings', 'speaker01');
    cpSync(join(speaker, readdirSync(speaker)[0]), join(folder, 'call.wav'));
    return folder;
  };
}

const NUMBER = /(\d+(?:\.\d+)?%?)/;

/** Counts are exact. Kernels round differently, which moves a score a little, and a trained model's errors more. */
function isSameLine(expected: string, found: string) {
  const [wanted, parts] = [expected, found].map((line) => line.trim().replace(/\s+/g, ' ').split(NUMBER));
  const isNear = (part: string, i: number) => {
    const room = part.endsWith('%') ? parseFloat(part) / 3 : part.includes('.') ? 0.05 : 0;
    return Math.abs(parseFloat(part) - parseFloat(parts[i])) <= room;
  };
  return (
    wanted.length === parts.length && wanted.every((part, i) => (i % 2 ? isNear(part, i) : part === parts[i]))
  );
}

/** The first of the expected lines that the output lacks, taking both in order. */
function firstMissingLine(expected: string, output: string) {
  const lines = output.split('\n');
  let next = 0;
  return expected
    .split('\n')
    .filter((line) => line.trim() && line.trim() !== '…')
    .find((line) => (next = lines.findIndex((found, i) => i >= next && isSameLine(line, found)) + 1) === 0);
}

interface PageOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** With this interpreter, `python` blocks run too. */
  python?: string;
  /** With this network, `neural` blocks run too. It stands in for the default encoder, whose download may be barred. */
  encoder?: string;
}

function withEncoder(code: string, encoder: string) {
  return code
    .replaceAll('--model neural', `--encoder '${encoder}'`)
    .replace(/sonorant diarize(?!.*--(encoder|model))/g, `$& --encoder '${encoder}'`);
}

/** Runs a page's blocks in order, and describes the first that fails. */
export async function firstFailure(markdown: string, { cwd, env, python, encoder }: PageOptions) {
  const runners = {
    js: ['mjs', process.execPath],
    sh: ['sh', 'bash', '-euo', 'pipefail'],
    ...(python && { python: ['py', python] }),
    ...(encoder && { 'sh neural': ['sh', 'bash', '-euo', 'pipefail'] }),
  };
  let output = '';
  for (const { fence, code, line } of blocksOf(markdown)) {
    if (/^(bash|shell|javascript|mjs)\b|^(js|sh) (?!not-run$|neural$)/.test(fence))
      return `Line ${line}: fence this as js or sh, with or without not-run.`;
    const missing = fence === 'text output' && firstMissingLine(code, output);
    if (missing) return `Line ${line}: "${missing}" is not in the output:\n${output}`;
    if (!(fence in runners)) continue;
    const [extension, program, ...flags] = runners[fence];
    const script = `line-${line}.${extension}`;
    writeFileSync(join(cwd, script), encoder ? withEncoder(code, encoder) : code);
    const { failed, stdout, stderr } = await attempt(program, [...flags, script], { cwd, env });
    if (failed) return `Line ${line}:\n${code}\n${stderr.slice(-3000)}`;
    output = stdout;
  }
}
