import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../support/programs.js';

export const FIXTURES = join(CHECKOUT, 'test', 'fixtures', 'compatibility');
export const RELEASES = readdirSync(FIXTURES);

/** A file that make.js recorded. */
export const recorded = (release: string, name: string) =>
  JSON.parse(readFileSync(join(FIXTURES, release, name), 'utf8'));
