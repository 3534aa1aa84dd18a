// Installs the package as users do, outside the checkout. Needs git, a C compiler and the npm registry.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { currentNodeFolder, peersFolder } from '../../scripts/peers-folder.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { describeWith, findProgram, shared } from '../support/needs.js';
import { blocksOf, exampleFiles, firstFailure } from '../support/pages.js';
import { attempt, CHECKOUT, succeed } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';

const NATIVE = /^(avx512|avx2|baseline)$/;
const QUICK = ['--model', 'gmm', '--components', '8', '--no-augment', '--threads', '2', '--json'];
const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));

const SUBPATHS = Object.keys(manifest.exports)
  .filter((key) => manifest.exports[key].node)
  .map((key) => key.replace('.', 'sonorant'));

/** A user's shell: nothing that `npm run` or the test runner added. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(?!config_(registry|cache|userconfig)$)|SONORANT_|INIT_CWD|NODE_(ENV|PATH))/.test(name),
    ),
  ),
  PATH: (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
};
const npm = (cwd: string, ...args: string[]) => succeed('npm', args, { cwd, env });

let corpus: string, tarball: string, packed: string[], repository: string;

/** A repository of the working tree as it is now, committed or not. */
async function snapshot() {
  const cwd = scratchFolder();
  const listed = await succeed('git', ['ls-files', '-coz', '--exclude-standard'], { cwd: CHECKOUT });
  for (const name of listed.split('\0')) {
    if (name && existsSync(join(CHECKOUT, name))) cpSync(join(CHECKOUT, name), join(cwd, name));
  }
  const author = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Snapshot']])
    await succeed('git', args, { cwd });
  return cwd;
}

beforeAll(async () => {
  corpus = writeSyntheticCorpus(scratchFolder(), { speakers: 12, utterances: 6, wordsPerUtterance: 3 });
  repository = await snapshot();
  const folder = scratchFolder();
  const [{ filename, files }] = Object.values<{ filename; files }>(
    JSON.parse(await npm(CHECKOUT, 'pack', '--json', '--pack-destination', folder)),
  );
  tarball = join(folder, filename);
  packed = files.map(({ path }) => path);
});

async function installInProject(...args: string[]) {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{}');
  await npm(project, 'install', ...args);
  return project;
}
const commandIn = (project: string) => join(project, 'node_modules', '.bin', 'sonorant');

/** Runs the main job on two threads, and returns the kernels that it had. */
async function runMainJob(command: string, cwd: string, PATH = env.PATH) {
  const json = async (...args: string[]) =>
    JSON.parse(await succeed(command, args, { cwd, env: { ...env, PATH } }));
  expect((await json('run', corpus, '--out', 'results', ...QUICK)).eer).toBeLessThan(0.35);
  expect(readdirSync(join(cwd, 'results'))).toEqual(
    expect.arrayContaining(['metrics.json', 'model.safetensors', 'report.html', 'scores.txt']),
  );
  const { kernels, version } = await json('info', '--json');
  expect(version).toBe(manifest.version);
  return kernels;
}

async function runTypedScript(cwd: string, node = process.execPath) {
  cpSync(join(CHECKOUT, 'test', 'package', 'user-script.mts'), join(cwd, 'script.mts'));
  const tsc = join(CHECKOUT, 'node_modules', 'typescript', 'bin', 'tsc');
  const strict = ['--strict', '--skipLibCheck', 'false', '--module', 'nodenext', '--lib', 'es2023'];
  const nodeTypes = ['--types', 'node', '--typeRoots', join(CHECKOUT, 'node_modules', '@types')];
  await succeed(process.execPath, [tsc, ...strict, ...nodeTypes, 'script.mts'], { cwd });
  expect(JSON.parse(await succeed(node, ['script.mjs', corpus], { cwd, env }))).toEqual({
    items: 72,
    score: expect.any(Number),
    cost: 2,
    kernels: expect.stringMatching(NATIVE),
    hasStarter: true,
    components: 2,
    eer: 0.5,
    plot: '<svg',
  });
}

/** The README's examples, first as installed and then with ONNX Runtime and the Python package beside it. */
async function runReadme(project: string) {
  const readme = readFileSync(join(project, 'node_modules', 'sonorant', 'README.md'), 'utf8');
  const PATH = [dirname(commandIn(project)), env.PATH].join(delimiter);
  const fill = exampleFiles();
  const inFolder = (name: string) => ({ cwd: fill(join(project, name)), env: { ...env, PATH } });
  const bare = inFolder('bare');
  expect(await firstFailure(readme, bare)).toBeUndefined();
  const neural = blocksOf(readme).filter(({ fence }) => fence === 'sh neural');
  expect(neural).not.toEqual([]);
  for (const { code } of neural)
    expect((await attempt('bash', ['-ec', code], bare)).stderr).toContain('npm install onnxruntime-node');

  const modules = join(project, 'node_modules');
  symlinkSync(join(CHECKOUT, 'node_modules', 'onnxruntime-node'), join(modules, 'onnxruntime-node'));
  const [python, whole] = [join(peersFolder, 'bin', 'python'), inFolder('whole')];
  const url = `git+${pathToFileURL(repository)}#subdirectory=python`;
  await succeed(python, [
    '-m',
    'pip',
    'install',
    '--no-deps',
    '--no-build-isolation',
    '--target',
    whole.cwd,
    url,
  ]);
  const encoder = shared('models', 'campplus.onnx');
  expect(await firstFailure(readme, { ...whole, python, encoder })).toBeUndefined();
}

describe('the tarball', () => {
  let project: string;
  beforeAll(async () => {
    project = await installInProject(tarball);
  });

  test('passes publint, and holds only what an install needs', async () => {
    await succeed(process.execPath, [join(CHECKOUT, 'node_modules', '.bin', 'publint'), tarball, '--strict']);
    const wanted =
      /^(dist\/.*\.(m?js|d\.ts)|kernels\/|models\/|prebuilds\/[^/]+\/[^/]+$|scripts\/build-addon|package\.json|README|LICENSE)/;
    expect(packed.filter((path) => !wanted.test(path))).toEqual([]);
  });

  test('uses every dependency', () => {
    const sources = packed
      .filter((path) => path.endsWith('.js'))
      .map((path) => readFileSync(join(CHECKOUT, path), 'utf8'));
    const isUsed = (name: string) =>
      sources.some((source) => source.includes(`'${name}'`) || source.includes(`'${name}/`));
    expect(Object.keys(manifest.dependencies).filter((name) => !isUsed(name))).toEqual([]);
  });

  test('runs the main job and a type-checked script', async () => {
    expect(await runMainJob(commandIn(project), project)).toMatch(NATIVE);
    await runTypedScript(project);
  });

  // The portable entry shows what importing the other one has set up, and sets up nothing itself.
  test.each(['sonorant', ...SUBPATHS])(
    'importing %s alone decides on paths and native kernels',
    async (entry) => {
      const script = `
      import '${entry}';
      import { kernelVariant, readCorpus } from 'sonorant';
      const rows = await readCorpus(process.argv[1]).then(({ table }) => table.length, ({ code }) => code);
      console.log(JSON.stringify([rows, kernelVariant()]));`;
      const args = ['--input-type=module', '-e', script, corpus];
      expect(JSON.parse(await succeed(process.execPath, args, { cwd: project, env }))).toEqual(
        entry === 'sonorant' ? ['unsupported', 'wasm'] : [72, expect.stringMatching(NATIVE)],
      );
    },
  );

  test('has types for a bundler, which need none of Node', async () => {
    const page = [
      "export { verify, type Speaker } from 'sonorant';",
      ...SUBPATHS.map((entry, i) => `export * as subject${i} from '${entry}';`),
      '// @ts-expect-error It needs Node.',
      "export { threadExecutor } from 'sonorant/core';",
    ];
    writeFileSync(join(project, 'page.ts'), page.join('\n'));
    const tsc = join(CHECKOUT, 'node_modules', 'typescript', 'bin', 'tsc');
    const flags = [
      '--strict',
      '--skipLibCheck',
      'false',
      '--module',
      'preserve',
      '--lib',
      'es2023,dom',
      '--noEmit',
    ];
    await succeed(process.execPath, [tsc, ...flags, 'page.ts'], { cwd: project });
  });

  test('brings no trainer, browser, HDF5 or queue library, and says what a feature needs', async () => {
    const extras = Object.keys({ ...manifest.devDependencies, ...manifest.peerDependencies });
    expect(extras.filter((name) => existsSync(join(project, 'node_modules', name)))).toEqual([]);

    const sonorant = (...args: string[]) => attempt(commandIn(project), args, { cwd: project, env });
    await sonorant('features', corpus, '--preset', 'kaldi-mfcc', '--out', 'store');
    expect(await sonorant('export', 'store', '--out', 'store.h5')).toMatchObject({
      failed: true,
      stderr: expect.stringContaining('npm install h5wasm'),
    });
    // It stops at the missing packages, before it opens a socket.
    expect(await sonorant('worker', '--queue', 'redis://127.0.0.1:1')).toMatchObject({
      failed: true,
      stderr: expect.stringContaining('npm install bullmq ioredis'),
    });
  });

  describeWith(['shared', 'peers'], 'with and without ONNX Runtime,', () => {
    test("runs the README's examples", () => runReadme(project));
  });
});

describe.concurrent('an install', () => {
  test('from a git URL runs the main job, a type-checked script and the README', async () => {
    const project = await installInProject(`git+${pathToFileURL(repository)}`);
    expect(await runMainJob(commandIn(project), project)).toMatch(NATIVE);
    await runTypedScript(project);
    await runReadme(project);
  });

  test('from a git URL gives a global command, with --install-links', async () => {
    const prefix = scratchFolder();
    await npm(
      prefix,
      'install',
      '-g',
      '--prefix',
      prefix,
      '--install-links',
      `git+${pathToFileURL(repository)}`,
    );
    expect(await runMainJob(join(prefix, 'bin', 'sonorant'), scratchFolder())).toMatch(NATIVE);
  });

  test('is not needed: a fresh clone with no C compiler runs `npm start`', async () => {
    const [cwd, bin] = [join(scratchFolder(), 'clone'), join(scratchFolder(), 'bin')];
    await succeed('git', ['clone', repository, cwd]);
    mkdirSync(bin);
    for (const name of ['node', 'npm', 'sh']) symlinkSync(findProgram(name) as string, join(bin, name));
    const args = ['start', '--silent', '--', join(dirname(corpus), 'recordings'), ...QUICK];
    const { failed, stdout, stderr } = await attempt('npm', args, {
      cwd,
      env: { ...env, PATH: bin, CC: '' },
    });
    expect(failed, stderr).toBe(false);
    expect(stderr).toContain('WebAssembly');
    expect(JSON.parse(stdout).eer).toBeLessThan(0.35);
    expect(existsSync(join(cwd, 'sonorant-out', 'report.html'))).toBe(true);
  });

  test('from the tarball runs with --ignore-scripts', async () => {
    const project = await installInProject('--ignore-scripts', tarball);
    expect(await runMainJob(commandIn(project), project)).toMatch(NATIVE);
  });
});

describeWith(['peers'], "conda-forge's current Node", () => {
  test('runs the main job and a type-checked script', async () => {
    const bin = join(currentNodeFolder, 'bin');
    const [cwd, PATH] = [scratchFolder(), [bin, env.PATH].join(delimiter)];
    expect(parseInt((await succeed(join(bin, 'node'), ['--version'])).slice(1))).toBeGreaterThan(22);
    writeFileSync(join(cwd, 'package.json'), '{}');
    await succeed('npm', ['install', tarball], { cwd, env: { ...env, PATH } });
    expect(await runMainJob(commandIn(cwd), cwd, PATH)).toMatch(NATIVE);
    await runTypedScript(cwd, join(bin, 'node'));
  });
});
