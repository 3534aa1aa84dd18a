// What each thread of a thread executor runs.
import { Piscina } from 'piscina';
import { loadAddress } from '../../core/work/address.js';
import { errorToPlain } from '../../core/errors.js';
import { inlineExecutor, type Task } from '../../core/work/executor.js';
import { installPlatform } from '../../core/platform.js';
import { kernelVariant, useKernels } from '../../numeric/kernels.js';
import { loadKernels } from '../addon.js';
import '../install.js';
import { restrictPlatform, type Permissions } from './permissions.js';
import type { ThreadReply, ThreadRequest } from './thread-messages.js';
import { packForThread } from '../../core/work/transfer.js';

// A task that starts work of its own must not start more threads.
installPlatform({ defaultExecutor: () => inlineExecutor });
if (Piscina.workerData) restrictPlatform(Piscina.workerData as Permissions);

export default async function runRequest({ task, input, variant }: ThreadRequest): Promise<unknown> {
  try {
    if (kernelVariant() !== variant) useKernels(() => loadKernels(variant));
    const output = await (await loadAddress<Task<unknown, unknown>>(task)).run(input);
    const { value, transferList } = packForThread<ThreadReply>({ output });
    return Piscina.move({
      [Piscina.transferableSymbol]: transferList,
      [Piscina.valueSymbol]: value,
    } as never);
  } catch (error) {
    return { error: errorToPlain(error) } satisfies ThreadReply;
  }
}
