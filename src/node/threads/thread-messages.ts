import type { PlainError } from '../../core/errors.js';
import type { Address } from '../../core/work/executor.js';
import type { KernelVariant } from '../../numeric/kernel-set.js';

export interface ThreadRequest {
  readonly task: Address;
  readonly input: unknown;
  readonly variant: KernelVariant;
}

export type ThreadReply =
  { readonly output: unknown; readonly error?: undefined } | { readonly error: PlainError };
