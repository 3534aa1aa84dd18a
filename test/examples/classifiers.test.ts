import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, sonorantJson } from '../support/cli.js';
import { describeWith, python, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const digits = shared('data', 'digits', 'all.csv');
const percentAfter = (name, output) => Number(new RegExp(`${name}: ([\\d.]+)%`).exec(output)?.[1]);

describeWith(['shared'], 'the word classifier', () => {
  test('learns the digits', { timeout: 300_000 }, () => {
    const output = execFileSync(process.execPath, ['examples/word-classifier.js', digits], {
      encoding: 'utf8',
    });
    expect(percentAfter('held-out takes', output)).toBeGreaterThanOrEqual(90);
    expect(percentAfter('held-out speakers', output)).toBeGreaterThan(50);
  });
});

describeWith(['shared', 'peers'], 'the PyTorch example', () => {
  test('learns the digits from `sonorant batches`', { timeout: 300_000 }, () => {
    const [store, splits] = ['store', 'splits'].map((name) => join(scratchFolder(), name));
    sonorantJson(['features', digits, '--preset', 'kaldi-mfcc', '--out', store]);
    sonorantJson(['split', digits, '--ratios', '0.8,0,0.2', '--out', splits]);
    const launch = `import os, runpy, shlex, sys, torch
torch.set_num_threads(1)
os.environ['SONORANT'] = shlex.join([sys.argv.pop(1), sys.argv.pop(1)])
runpy.run_path('examples/train_pytorch.py')`;
    expect(percentAfter('test', python(launch, process.execPath, CLI, store, splits))).toBeGreaterThan(85);
  });
});
