import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { peerEnvironment, peersFolder } from '../scripts/peers-folder.js';
import { describeWith, python, shared } from './support/needs.js';
import { exampleFiles, firstFailure } from './support/pages.js';
import { CHECKOUT, linkCheckout } from './support/programs.js';
import { scratchFolder } from './support/scratch.js';

const TUTORIAL = 'docs/tutorial.md';
const pages = [
  'README.md',
  ...readdirSync(join(CHECKOUT, 'docs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];
const read = (page: string) => readFileSync(join(CHECKOUT, page), 'utf8');
const proseOf = (page: string) => read(page).replace(/^ *```[^]*?^ *```/gm, '');

function installedIn(cwd: string, env = process.env) {
  return { cwd, env: { ...env, PATH: [linkCheckout(cwd), env.PATH].join(delimiter) } };
}

describe.concurrent('the examples', () => {
  let fill: (folder: string) => string;
  beforeAll(() => {
    fill = exampleFiles();
  });
  const withExamples = pages.filter((page) => page !== TUTORIAL && /^ *```(js|sh|bash)/m.test(read(page)));

  test.for(withExamples)('of %s run', { timeout: 600_000 }, async (page, { expect }) => {
    expect(await firstFailure(read(page), installedIn(fill(scratchFolder())))).toBeUndefined();
  });
});

/** The test readers' clips in the folders, names and format of the corpus as it is distributed. */
const WRITE_LIBRISPEECH = `
import pathlib, soundfile, sys
for source in pathlib.Path(sys.argv[1]).glob('r*/*.ogg'):
    folder = pathlib.Path(sys.argv[2], 'LibriSpeech', 'dev-other', *source.stem.split('-')[:2])
    folder.mkdir(parents=True, exist_ok=True)
    soundfile.write(folder / f'{source.stem}.flac', *soundfile.read(source), subtype='PCM_16')`;

describeWith(['shared', 'peers', 'sox'], 'the tutorial', () => {
  test('prints what it shows', { timeout: 600_000 }, async () => {
    const cwd = scratchFolder();
    python(WRITE_LIBRISPEECH, shared('data', 'librispeech', 'audio'), cwd);
    const options = {
      ...installedIn(cwd, {
        ...peerEnvironment({ PYTHONPATH: join(CHECKOUT, 'python') }),
        PATH: process.env.PATH,
      }),
      python: join(peersFolder, 'bin', 'python'),
      encoder: shared('models', 'campplus.onnx'),
    };
    expect(await firstFailure(read(TUTORIAL), options)).toBeUndefined();
  });
});

test.for([
  [
    '```sh not-run\nfalse\n```\n\n```sh\nsonorant info missing.wav | cat\ntrue\n```\n',
    /^Line 5:[^]*missing\.wav:/,
  ],
  ['```sh\necho 3 of 0.50\n```\n```text output\n4 of 0.50\n```\n', /"4 of 0.50" is not in/],
  ['```sh\necho 3 of 0.50\n```\n```text output\n3 of 0.60\n```\n', /"3 of 0.60" is not in/],
  ['```sh\necho a; echo b\n```\n```text output\nb\na\n```\n', /"a" is not in/],
])('a failing block or a wrong output is noticed: %#', async ([page, failure]) => {
  expect(await firstFailure(page, installedIn(scratchFolder()))).toMatch(failure);
});

/** As GitHub names them: a repeated heading gets a number. */
function anchorsOf(page: string) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/\]\(.*?\)|[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, i) => {
    const earlier = slugs.slice(0, i).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

test('links lead to files and headings that exist', () => {
  const anchors = new Map(pages.map((page) => [page, new Set(anchorsOf(page))]));
  const broken = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return anchor ? !anchors.get(target)?.has(anchor) : !existsSync(join(CHECKOUT, target));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const unlinked = pages.filter(
    (page) => dirname(page) === 'docs' && !read('README.md').includes(`(${page}`),
  );
  expect(unlinked).toEqual([]);
});
