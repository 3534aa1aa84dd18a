// What the two benchmarks of a whole `run` share.
import { fileURLToPath } from 'node:url';
import { sharedData, type Contender } from './harness.js';

export const AN4_LISTS: readonly string[] = ['train', 'enroll', 'test'].map((name) =>
  sharedData('data', 'an4', `${name}.csv`),
);

const OUR_COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** `sonorant run` on AN4 with these flags, on two threads. Its digest is the equal error rate. */
export function an4Run(
  scratch: string,
  flags: readonly string[],
  command = OUR_COMMAND,
): Omit<Contender, 'name'> {
  return {
    script: 'ours/run.ts',
    args: [command, sharedData('tools', 'eer.py'), scratch, ...AN4_LISTS, ...flags],
  };
}
