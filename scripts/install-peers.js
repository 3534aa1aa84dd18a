// Installs the tools that tests and benchmarks compare with, and the current Node, from conda-forge.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { currentNodeFolder, peersFolder } from './peers-folder.js';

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

function install(folder, names) {
  const stamp = join(folder, 'sonorant-packages.txt');
  const wanted = names.join('\n');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  rmSync(stamp, { force: true });
  const verb = existsSync(join(folder, 'conda-meta')) ? 'install' : 'create';
  const args = [verb, '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', ...names];
  const { status, error } = spawnSync('micromamba', args, { stdio: 'inherit' });
  if (error) console.error('micromamba was not found. Install it, put it on PATH and run this again.');
  if (status !== 0) process.exit(1);
  writeFileSync(stamp, wanted);
}

install(currentNodeFolder, ['nodejs']);
install(peersFolder, packages);
console.log(`The peers are in ${peersFolder}.`);
