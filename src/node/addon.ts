import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { SonorantError } from '../core/errors.js';
import { checkChoice } from '../core/options.js';
import { printOnce } from '../core/work/print-once.js';
import { KERNEL_VARIANTS, type KernelSet, type KernelVariant } from '../numeric/kernel-set.js';
import { createWasmKernels } from '../numeric/wasm-kernels.js';
import { BUNDLE_ADVICE, findPackageRoot, IS_BUNDLED } from './package-root.js';

/** The exports of kernels/addon.c. A variant is present if this processor can run it. */
type Addon = Partial<Record<KernelVariant, KernelSet['functions']>> & {
  mapFile(descriptor: number, isShared?: boolean): ArrayBuffer | undefined;
  useHugePages(bytes: Uint8Array): void;
};

export const PACKAGE_ROOT: string = findPackageRoot();
export const REBUILD_ADVICE = `Install a C compiler (gcc or clang), then run: node "${join(PACKAGE_ROOT, 'scripts', 'build-addon.js')}"`;

let addon: Addon | undefined;
let tried = false;

/** The native addon, if it was built and loads here. */
export function loadAddon(): Addon | undefined {
  if (tried) return addon;
  tried = true;
  const folder =
    process.env.SONORANT_ADDON_DIR ?? join(PACKAGE_ROOT, 'prebuilds', `${process.platform}-${process.arch}`);
  try {
    const path = resolve(folder, 'sonorant.node');
    addon = createRequire(path)(path) as Addon;
  } catch {
    // WebAssembly takes over, and the command line says so.
    if (IS_BUNDLED && process.env.SONORANT_KERNELS !== 'wasm')
      printOnce(`This bundle has no native kernels, so the slower WebAssembly ones run. ${BUNDLE_ADVICE}`);
  }
  return addon;
}

/** The variants that can run here, fastest first. */
export function availableVariants(): KernelVariant[] {
  return KERNEL_VARIANTS.filter((variant) => variant === 'wasm' || loadAddon()?.[variant]);
}

/** The named variant; by default the one in SONORANT_KERNELS, or else the fastest. */
export function loadKernels(name: string | undefined = process.env.SONORANT_KERNELS): KernelSet {
  const variant = name ? checkChoice('SONORANT_KERNELS', name, KERNEL_VARIANTS) : availableVariants()[0];
  if (variant === 'wasm') return createWasmKernels();
  const functions = loadAddon()?.[variant];
  if (functions) return { variant, functions };
  throw new SonorantError('unsupported', {
    problem: `The ${variant} kernels ${loadAddon() ? 'cannot run on this processor' : 'were not built'}.`,
    remedy: loadAddon()
      ? `Set SONORANT_KERNELS to one of: ${availableVariants().join(', ')}.`
      : REBUILD_ADVICE,
  });
}
