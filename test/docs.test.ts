// Runs the examples of the manual, as docs/contributing.md describes.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeSyntheticCorpus } from '../src/corpus/writers/synthetic-corpus.js';
import { attempt, CHECKOUT, linkCheckout } from './support/programs.js';
import { scratchFolder } from './support/scratch.js';

const pages = ['.', 'docs']
  .flatMap((folder) => readdirSync(join(CHECKOUT, folder)).map((name) => join(folder, name)))
  .filter((page) => page === 'README.md' || /^docs.*\.md$/.test(page));

function blocksOf(markdown: string) {
  return [...markdown.matchAll(/^( *)```(.*)\n([^]*?)^\1```$/gm)].map((match) => ({
    fence: match[2].trim(),
    code: match[3].replace(new RegExp(`^${match[1]}`, 'gm'), ''),
    line: markdown.slice(0, match.index).split('\n').length,
  }));
}

let corpus: string;
beforeAll(() => {
  corpus = dirname(
    writeSyntheticCorpus(scratchFolder(), { speakers: 8, utterances: 10, wordsPerUtterance: 2 }),
  );
});

/** Runs a page's blocks in order in a new folder, and describes the first that fails. */
async function firstFailure(markdown: string) {
  const cwd = scratchFolder();
  // Without our hidden ledgers, they are a user's own files.
  cpSync(corpus, cwd, { recursive: true, filter: (path) => !basename(path).startsWith('.') });
  const env = { ...process.env, PATH: [linkCheckout(cwd), process.env.PATH].join(delimiter) };
  for (const { fence, code, line } of blocksOf(markdown)) {
    if (/^(bash|shell|javascript|mjs)\b|^(js|sh) (?!not-run$)/.test(fence))
      return `Line ${line}: fence this as js or sh, with or without not-run.`;
    if (fence !== 'js' && fence !== 'sh') continue;
    const script = `line-${line}.${fence === 'js' ? 'mjs' : 'sh'}`;
    writeFileSync(join(cwd, script), code);
    const [program, ...flags] = fence === 'js' ? [process.execPath] : ['bash', '-euo', 'pipefail'];
    const { failed, stderr } = await attempt(program, [...flags, script], { cwd, env });
    if (failed) return `Line ${line}:\n${code}\n${stderr.slice(-3000)}`;
  }
}

describe.concurrent('the examples', () => {
  test.for(pages)('of %s run', { timeout: 600_000 }, async (page, { expect }) => {
    expect(await firstFailure(readFileSync(join(CHECKOUT, page), 'utf8'))).toBeUndefined();
  });
});

test('a failure in the middle of a block is noticed', async () => {
  const page = '```sh not-run\nfalse\n```\n\n```sh\nsonorant info missing.wav | cat\ntrue\n```\n';
  expect(await firstFailure(page)).toMatch(/^Line 5:[^]*missing\.wav:/);
});

test('links lead to files that exist', () => {
  const broken = pages.flatMap((page) => {
    const prose = readFileSync(join(CHECKOUT, page), 'utf8').replace(/```[^]*?```|`.*?`/g, '');
    return [...prose.matchAll(/\]\((?!\w+:)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(CHECKOUT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`);
  });
  expect(broken).toEqual([]);
});
