import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { peersFolder } from '../scripts/peers-folder.js';

const COMMIT = 'c358e4b';
const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));

/** The first release's command, which is built once from this repository's history and kept with the peers. */
export function firstReleaseCommand(): string {
  const folder = join(peersFolder, `sonorant-${COMMIT}`);
  if (!existsSync(folder)) {
    console.error(`Building the first release in ${folder}.`);
    const cwd = `${folder}.partial`;
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd, { recursive: true });
    execFileSync('git', ['archive', '--output', join(cwd, 'source.tar'), COMMIT], { cwd: REPOSITORY });
    execFileSync('tar', ['-xf', 'source.tar'], { cwd });
    execFileSync('npm', ['run', 'build'], { cwd, stdio: ['ignore', 2, 2] });
    renameSync(cwd, folder);
  }
  return join(folder, 'dist', 'cli', 'main.js');
}
