import { createWasmKernels } from './wasm-kernels.js';
import type { KernelArgument, KernelSet, KernelVariant } from './kernel-set.js';

let load: () => KernelSet = createWasmKernels;
let loaded: KernelSet | undefined;

/** Chooses this thread's kernels. They are loaded at first use; the default is WebAssembly. */
export function useKernels(loader: () => KernelSet): void {
  load = loader;
  loaded = undefined;
}

/** The kernels in use. Results repeat to the bit within one variant, and differ by rounding between them. */
export function kernelVariant(): KernelVariant {
  return (loaded ??= load()).variant;
}

/** Calls a function of `kernels/` by its C name. Throws a RangeError if an array is too short. */
export function callKernel(name: string, ...args: KernelArgument[]): number {
  return (loaded ??= load()).functions[name](...args);
}
