import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attempt, CHECKOUT, linkCheckout } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';

test("every declaration compiles under a user's strictest options, with the DOM library", async () => {
  const cwd = scratchFolder();
  linkCheckout(cwd);
  cpSync(join(CHECKOUT, 'test', 'package', 'user-types.mts'), join(cwd, 'program.mts'));
  const options =
    `--noEmit --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess --skipLibCheck false
    --skipDefaultLibCheck --module nodenext --lib es2023,dom`.split(/\s+/);
  const tsc = join(CHECKOUT, 'node_modules', 'typescript', 'bin', 'tsc');
  expect(await attempt(process.execPath, [tsc, ...options, 'program.mts'], { cwd })).toMatchObject({
    failed: false,
    stdout: '',
  });
});
