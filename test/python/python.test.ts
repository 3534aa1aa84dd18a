import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { peerEnvironment, peersFolder } from '../../scripts/peers-folder.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { CLI } from '../support/cli.js';
import { describeWith, shared } from '../support/needs.js';
import { CHECKOUT, succeed } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';

const PACKAGE = join(CHECKOUT, 'python');
const env = peerEnvironment({
  PYTHONPATH: PACKAGE,
  OMP_NUM_THREADS: '1',
  SONORANT_COMMAND: `"${process.execPath}" "${CLI}"`,
});
const python = (cwd: string, ...args: string[]) =>
  succeed(join(peersFolder, 'bin', 'python'), args, { cwd, env });

describeWith(['peers', 'git', 'ps'], 'the Python package', () => {
  test('passes its tests', { timeout: 600_000 }, async () => {
    expect(await python(PACKAGE, '-m', 'pytest', '--quiet', '--tb=short')).toMatch(/^\d+ passed/m);
  });
});

describeWith(['shared', 'peers'], 'the PyTorch examples, after those of the manual,', () => {
  test(
    'classify words, lower the ABX error by a quarter, and train by CTC',
    { timeout: 600_000 },
    async () => {
      const digits = shared('data', 'digits', 'all.csv');
      const folder = scratchFolder();
      writeSyntheticCorpus(folder, { speakers: 3, utterances: 6, wordsPerUtterance: 1 });
      const blocks = readFileSync(join(CHECKOUT, 'docs', 'python.md'), 'utf8').match(
        /(?<=^```python\n)[^`]*/gm,
      );
      writeFileSync(join(folder, 'manual.py'), blocks.join('\n'));
      const example = (name) => join(CHECKOUT, 'examples', name);
      const runs = [
        ['manual.py'],
        [example('word_classifier.py'), digits, 'classifier'],
        [example('siamese_words.py'), digits, 'siamese'],
        [example('ctc_steps.py'), shared('data', 'an4', 'enroll.csv')],
      ];
      // One process, since PyTorch is slow to start.
      const launch = `import json, runpy, sys
for sys.argv in json.loads(sys.argv[1]): runpy.run_path(sys.argv[0])`;
      const output = await python(folder, '-c', launch, JSON.stringify(runs));
      const figures = (pattern) => Array.from(output.matchAll(pattern), ([, figure]) => Number(figure));

      expect(figures(/^test: ([\d.]+)%/gm)[0]).toBeGreaterThan(85);
      expect(output).toContain('Re-aligned 2000 pairs');
      const [before, after] = figures(/^ABX error.*: ([\d.]+)%/gm);
      expect(after).toBeLessThan(0.75 * before);
      const losses = figures(/^loss (\S+)/gm);
      expect([losses.length, losses.every(Number.isFinite), losses[11] < losses[0] / 2]).toEqual([
        12,
        true,
        true,
      ]);
    },
  );
});
