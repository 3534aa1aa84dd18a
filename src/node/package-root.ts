// Where the package's own files are: the addon, the threads' script and the starter model.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VERSION } from '../core/version.js';

export const BUNDLE_ADVICE =
  "Keep sonorant out of the bundle and install it beside it: --external:sonorant in esbuild, or your bundler's `external` setting.";

// A CommonJS bundle has no URL.
const url = import.meta.url as string | undefined;
const thisFile = url?.startsWith('file:') ? fileURLToPath(url) : resolve(process.argv[1] ?? 'index.js');

/** Whether a bundler has merged the modules. Threads and workers load tasks by module, so they then find none. */
export const IS_BUNDLED: boolean = !(
  /[/\\]node[/\\]package-root\.[jt]s$/.test(thisFile) && existsSync(thisFile)
);

/** The folder of the same version, if that is installed beside the bundle. */
function installedRoot(): string | undefined {
  try {
    const path = createRequire(thisFile).resolve('sonorant/package.json');
    const { version } = JSON.parse(readFileSync(path, 'utf8')) as { version: string };
    return version === VERSION ? dirname(path) : undefined;
  } catch {
    return undefined;
  }
}

/** For a bundle that stands alone, this is the bundle's own folder. */
export function findPackageRoot(): string {
  return IS_BUNDLED ? (installedRoot() ?? dirname(thisFile)) : join(thisFile, '..', '..', '..');
}
