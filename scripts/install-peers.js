// Installs the tools that tests and benchmarks compare with, from conda-forge. Needs micromamba.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { peersFolder } from './peers-folder.js';

const packages = [
  'kaldi=*=cpu*',
  'libblas=*=*openblas',
  'pytorch=*=cpu*',
  'torchaudio',
  'scikit-learn',
  'librosa',
  'soxr-python',
  'webdataset',
  'h5py',
  'safetensors',
  'pyarrow',
];
const stamp = join(peersFolder, 'sonorant-packages.txt');
const wanted = packages.join('\n');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  rmSync(stamp, { force: true });
  const verb = existsSync(join(peersFolder, 'conda-meta')) ? 'install' : 'create';
  const args = [verb, '--yes', '--quiet', '--prefix', peersFolder, '--channel', 'conda-forge', ...packages];
  const { status, error } = spawnSync('micromamba', args, { stdio: 'inherit' });
  if (error) console.error('micromamba was not found. Install it, put it on PATH and run this again.');
  if (status !== 0) process.exit(1);
  writeFileSync(stamp, wanted);
}
console.log(`The peers are in ${peersFolder}.`);
