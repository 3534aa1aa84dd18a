import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BUILT_IN } from '../core/work/address.js';
import { messageOf, SonorantError } from '../core/errors.js';
import type { Address } from '../core/work/executor.js';
import { importOwn } from './own-modules.js';

function importModule(module: string): Promise<unknown> {
  if (!module.startsWith(BUILT_IN)) return import(isAbsolute(module) ? pathToFileURL(module).href : module);
  const path = module.slice(BUILT_IN.length);
  if (!/^[\w-]+(\/[\w-]+)*$/.test(path)) throw new Error('it is not a module of Sonorant');
  return importOwn(path);
}

export async function importAddress({ module, name }: Address): Promise<unknown> {
  let exports: Record<string, unknown>;
  try {
    exports = (await importModule(module)) as Record<string, unknown>;
  } catch (cause) {
    throw new SonorantError('bad-option', {
      where: module,
      problem: `The module could not be loaded: ${messageOf(cause)}.`,
      remedy: 'Give the URL of a JavaScript module, such as import.meta.url.',
      cause,
    });
  }
  if (exports[name] !== undefined) return exports[name];
  throw new SonorantError('bad-option', {
    where: module,
    problem: `The module has no export named "${name}".`,
    remedy: 'Export the value under that name, so that other threads can load it.',
  });
}
