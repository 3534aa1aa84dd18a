import type { Address } from './executor.js';
import { platform } from './platform.js';

/** Built-in modules are named from the package's root, which differs between machines. */
export const BUILT_IN = 'sonorant:';

const known = new Map<string, unknown>();
const keyOf = ({ module, name }: Address): string => `${module}#${name}`;

/** The plain address of a task, EM model or other export, to put in a task's input. */
export function addressOf(exported: Address): Address {
  const root = String(import.meta.url).replace(/core\/address\.[jt]s$/, '');
  const url = String(exported.module);
  const module = url.startsWith(root) ? BUILT_IN + url.slice(root.length).replace(/\.[jt]s$/, '') : url;
  const address = { module, name: exported.name };
  // On this thread the value itself is at hand, so inline work imports nothing. Browsers rely on that.
  if (Object.keys(exported).length > 2) known.set(keyOf(address), exported);
  return address;
}

/** The value at an address. */
export async function loadAddress<Value>(address: Address): Promise<Value> {
  const key = keyOf(address);
  if (!known.has(key)) known.set(key, await platform().importAddress(address));
  return known.get(key) as Value;
}
