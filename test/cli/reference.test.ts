import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { commandReference, REFERENCE_PATH } from '../../scripts/command-reference.js';
import { sonorant } from '../support/cli.js';

const page = readFileSync(REFERENCE_PATH, 'utf8').replaceAll('\r\n', '\n');

it('docs/commands.md is current', async () => {
  expect(page, 'Run `npm run docs:commands`.').toBe(await commandReference());
});

it('has the words that --help prints', () => {
  const words = (text: string) => text.replace(/\s+/g, ' ').trim();
  const { stdout } = sonorant(['train', 'plda', '--help']);
  expect(stdout).toContain('Examples:');
  expect(words(page)).toContain(words(stdout));
});
