import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { describeWith, shared } from '../support/needs.js';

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
