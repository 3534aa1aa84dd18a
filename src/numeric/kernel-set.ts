/** Fastest first. */
export const KERNEL_VARIANTS = ['avx512', 'avx2', 'baseline', 'wasm'] as const;
export type KernelVariant = (typeof KERNEL_VARIANTS)[number];

export type KernelArgument = number | Float32Array | Float64Array | Int32Array | Uint8Array;

/** One compilation of `kernels/`, by C function name. */
export interface KernelSet {
  readonly variant: KernelVariant;
  readonly functions: Readonly<Record<string, (...args: KernelArgument[]) => number>>;
}
