import type { Address } from './executor.js';
import { platform } from '../platform.js';

/** Built-in modules are named from the package's root, which differs between machines. */
export const BUILT_IN = 'sonorant:';

// The thread that made an address remembers its value, so inline work needs no import.
// Browsers rely on that, and so do values that no module exports.
const atHand = new WeakMap<Address, unknown>();
const imported = new Map<string, unknown>();

/** The plain address of a task, EM model or other export, to put in a task's input. */
export function addressOf(exported: Partial<Address>): Address {
  const root = String(import.meta.url).replace(/core\/work\/address\.[jt]s$/, '');
  const url = String(exported.module);
  const module = url.startsWith(root) ? BUILT_IN + url.slice(root.length).replace(/\.[jt]s$/, '') : url;
  const address = { module, name: String(exported.name) };
  if (Object.keys(exported).some((key) => !(key in address))) atHand.set(address, exported);
  return address;
}

/** The value at an address. */
export async function loadAddress<Value>(address: Address): Promise<Value> {
  if (atHand.has(address)) return atHand.get(address) as Value;
  const key = `${address.module}#${address.name}`;
  if (!imported.has(key)) imported.set(key, await platform().importAddress(address));
  return imported.get(key) as Value;
}
