import { SonorantError } from '../core/errors.js';
import type { KernelArgument, KernelSet } from './kernel-set.js';
import { WASM_BASE64 } from './wasm-binary.js';

// These mirror the enums of kernels/call.h.
const ARRAY_TYPES = [Float32Array, Float64Array, Int32Array, Uint8Array] as const;
const READ = 1;
const WRITE = 2;
const PAGE_BYTES = 65536;
const MOST_BYTES = 2 ** 31;

interface Exports {
  memory: WebAssembly.Memory;
  __heap_base: WebAssembly.Global;
  [kernel: string]: unknown;
}

/** The WebAssembly host of the kernels: it copies each array in as the kernel takes it, and results out. */
export function createWasmKernels(): KernelSet {
  const module = new WebAssembly.Module(Uint8Array.from(atob(WASM_BASE64), (char) => char.charCodeAt(0)));
  let current = '';
  let given: KernelArgument[] = [];
  let taken = 0;
  let free = 0;
  let results: { target: Uint8Array; address: number }[] = [];

  function reject(): never {
    throw new RangeError(`Kernel ${current} refused its arguments, at number ${taken}.`);
  }

  function allocate(bytes: number): number {
    const address = Math.ceil(free / 64) * 64;
    free = address + bytes;
    if (!(free < MOST_BYTES)) {
      throw new SonorantError('limit', {
        problem: 'This step needs more than the 2 GB that the WebAssembly kernels can address.',
        remedy: 'Use a smaller model, or the native kernels.',
      });
    }
    const missing = free - exports.memory.buffer.byteLength;
    if (missing > 0) exports.memory.grow(Math.ceil(missing / PAGE_BYTES));
    return address;
  }

  const host = {
    take_number(): number {
      const value = given[taken++];
      return typeof value === 'number' ? value : reject();
    },
    take_array(_call: number, type: number, access: number, length: number): number {
      const array = given[taken++];
      if (!(array instanceof ARRAY_TYPES[type]) || !(length >= 0 && array.length >= length)) reject();
      const bytes = new Uint8Array(array.buffer, array.byteOffset, length * array.BYTES_PER_ELEMENT);
      const address = allocate(bytes.length);
      // Growing detaches every view of the memory, so none is kept.
      if (access & READ) new Uint8Array(exports.memory.buffer).set(bytes, address);
      if (access & WRITE) results.push({ target: bytes, address });
      return address;
    },
    take_scratch: (_call: number, bytes: number): number => (bytes >= 0 ? allocate(bytes) : reject()),
    reject_call: reject,
  };
  const instantiate = (): Exports => new WebAssembly.Instance(module, { host }).exports as Exports;
  let exports = instantiate();

  function call(name: string, args: KernelArgument[]): number {
    current = name;
    given = args;
    taken = 0;
    free = exports.__heap_base.value as number;
    try {
      const value = (exports[name] as () => number)();
      const memory = new Uint8Array(exports.memory.buffer);
      for (const { target, address } of results)
        target.set(memory.subarray(address, address + target.length));
      return value;
    } catch (error) {
      // A throw skips the C epilogues, which leaves the instance's stack pointer wrong.
      exports = instantiate();
      throw error;
    } finally {
      given = [];
      results = [];
    }
  }

  const names = Object.keys(exports).filter((name) => typeof exports[name] === 'function');
  const functions = Object.fromEntries(
    names.map((name) => [name, (...args: KernelArgument[]) => call(name, args)]),
  );
  return { variant: 'wasm', functions };
}
