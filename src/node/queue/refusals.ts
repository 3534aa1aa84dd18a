// What a worker checks before it runs a job.
import { access } from 'node:fs/promises';
import { SonorantError } from '../../core/errors.js';
import { VERSION } from '../../core/version.js';
import { KERNEL_VARIANTS, type KernelVariant } from '../../numeric/kernel-set.js';
import type { JobData, WorkerCard } from './protocol.js';

export const exists = (path: string): Promise<boolean> =>
  access(path).then(
    () => true,
    () => false,
  );

function canRun(worker: WorkerCard, variant: KernelVariant, { architecture }: JobData): boolean {
  return variant === 'wasm' || (worker.architecture === architecture && worker.variants.includes(variant));
}

/** Refuses a job whose result would not be the coordinator's own. */
export async function checkFitness(
  job: JobData,
  own: WorkerCard,
  readOthers: () => Promise<WorkerCard[]>,
): Promise<void> {
  if (job.version !== VERSION) {
    throw new SonorantError('mismatch', {
      problem: `It runs Sonorant ${VERSION}, and the job comes from ${job.version}.`,
      remedy: 'Install the same version on every machine.',
    });
  }
  if (canRun(own, job.variant, job)) return;
  const workers = [own, ...(await readOthers())];
  const slower = KERNEL_VARIANTS.slice(KERNEL_VARIANTS.indexOf(job.variant));
  const common = slower.find((variant) => workers.every((worker) => canRun(worker, variant, job))) ?? 'wasm';
  throw new SonorantError('unsupported', {
    problem: `It cannot run the ${job.variant} kernels for ${job.architecture} that the job uses.`,
    remedy: `Set SONORANT_KERNELS=${common} where you start the job: every worker can run those.`,
  });
}

/** Refuses a job that names files which this machine does not see. */
export async function checkPaths({ folder, paths }: JobData): Promise<void> {
  for (const path of [folder, ...paths]) {
    if (await exists(path)) continue;
    throw new SonorantError('executor', {
      problem: `It cannot see ${path}, so that is not on a file system that the machines share.`,
      remedy:
        path === folder
          ? 'Put the output, or `folder`, on one that every machine mounts at the same path.'
          : 'Move it to one that every machine mounts at the same path.',
    });
  }
}
