import { homedir } from 'node:os';
import { join } from 'node:path';

/** The conda environment that holds the tools we test and measure against. */
export const peersFolder = process.env.SONORANT_PEERS ?? join(homedir(), '.cache', 'sonorant', 'peers');

/** An environment for running a peer. The two OpenBLAS overrides would slow it on a current processor. */
export function peerEnvironment(extra = {}) {
  const environment = { ...process.env, PATH: `${join(peersFolder, 'bin')}:${process.env.PATH}`, ...extra };
  delete environment.OPENBLAS_CORETYPE;
  delete environment.OPENBLAS_L2_SIZE;
  return environment;
}

/** conda-forge's current Node. It has an environment of its own, so that it is on no peer's PATH. */
export const currentNodeFolder = `${peersFolder}-node`;
