// Checks the format, lint and types of python/, with the peers' ruff and mypy.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { peersFolder } from './peers-folder.js';

const cwd = new URL('../python', import.meta.url);
for (const check of ['ruff format --check', 'ruff check', 'mypy']) {
  const [program, ...args] = check.split(' ');
  const { status, error } = spawnSync(join(peersFolder, 'bin', program), args, { cwd, stdio: 'inherit' });
  if (error) console.error(`${program} was not found. Run \`npm run peers\`.`);
  if (status !== 0) process.exit(1);
}
