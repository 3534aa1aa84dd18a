import { spawnSync } from 'node:child_process';
import { existsSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, sonorant } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

it("shows the control characters of a manifest or an argument, so that they don't act on the terminal", () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'corpus.csv'), 'id,path,speaker\na,\x1b[2Jgone.wav,x\n');
  for (const args of [
    ['features', 'corpus.csv', '--preset', 'speaker', '--out', 'store', '--threads', '1'],
    ['\x1b[2Jgone'],
  ]) {
    const { status, stderr } = sonorant(args, { cwd });
    expect(status).toBe(1);
    expect(stderr).toContain('\\x1b[2Jgone');
    expect(stderr).not.toContain('\x1b');
  }
});

it.runIf(existsSync('/dev/full')).each(['info', '--help'])(
  'says that %s met a full disk on stdout',
  (word) => {
    const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
    expect(spawnSync(process.execPath, [CLI, word], { stdio, encoding: 'utf8' })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: standard output: The disk is full\. Free .*\n$/),
    });
  },
);
