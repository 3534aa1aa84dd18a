import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { throughLinks } from '../../src/node/files/links.js';
import { scratchFolder } from '../support/scratch.js';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, statSync: vi.fn(fs.statSync) };
});

const folder = scratchFolder();

it('does not take a folder for a link when another thread makes it between two looks', () => {
  const path = join(folder, 'shards');
  statSync.mockImplementationOnce(() => void mkdirSync(path));
  expect(throughLinks(path)).toBe(path);
});
