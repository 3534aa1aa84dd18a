// Installs the tools that tests and benchmarks compare with, and the current Node, from conda-forge and PyPI.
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
const pipPackages = [
  'onnxruntime',
  'onnx',
  'kaldi-native-fbank',
  'sherpa-onnx',
  'lhotse',
  'pyannote.metrics',
  'torchdata',
  'pytest',
  'ruff',
  'mypy',
];

/** Runs an installer, unless the stamp says that it has installed these names already. */
function installOnce(stamp, names, program, args) {
  const wanted = names.join('\n');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  rmSync(stamp, { force: true });
  const { status, error } = spawnSync(program, [...args, ...names], { stdio: 'inherit' });
  if (error) console.error(`${program} was not found. Install it, put it on PATH and run this again.`);
  if (status !== 0) process.exit(1);
  writeFileSync(stamp, wanted);
}

function install(folder, names) {
  const verb = existsSync(join(folder, 'conda-meta')) ? 'install' : 'create';
  const args = [verb, '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge'];
  installOnce(join(folder, 'sonorant-packages.txt'), names, 'micromamba', args);
}

function pipInstall(folder, names) {
  const args = ['-m', 'pip', 'install', '--quiet', '--root-user-action', 'ignore'];
  installOnce(join(folder, 'sonorant-pip-packages.txt'), names, join(folder, 'bin', 'python'), args);
}

install(currentNodeFolder, ['nodejs']);
install(peersFolder, packages);
pipInstall(peersFolder, pipPackages);
console.log(`The peers are in ${peersFolder}.`);
