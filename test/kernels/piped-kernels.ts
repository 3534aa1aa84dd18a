import { execFileSync, spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWasmKernels } from '../../src/numeric/wasm-kernels.js';

// These mirror pipe-host.c and napi_typedarray_type.
const NAME_BYTES = 32;
const MESSAGE_BYTES = 128;
const NUMBER = -1;
const ARRAY_TYPES = { Uint8Array: 1, Int32Array: 5, Float32Array: 7, Float64Array: 8 };

const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const doubles = (...values: number[]) => bytesOf(Float64Array.from(values));

function encodeCall(name: string, args) {
  const parts = args.flatMap((value) =>
    typeof value === 'number'
      ? [doubles(NUMBER, value, 0)]
      : [doubles(ARRAY_TYPES[value.constructor.name] ?? 0, value.length, value.byteLength), bytesOf(value)],
  );
  return Buffer.concat([Buffer.from(name.padEnd(NAME_BYTES, '\0')), doubles(args.length), ...parts]);
}

/** Kernels that run in another process: `command` starts pipe-host.c, and lacks only the two pipes. */
export function pipedKernels([program, ...args]: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'sonorant-pipes-'));
  const pipes = ['requests', 'replies'].map((name) => join(folder, name));
  execFileSync('mkfifo', pipes);
  spawn(program, [...args, ...pipes], { stdio: ['ignore', 'inherit', 'inherit'] });
  const [requests, replies] = [openSync(pipes[0], 'w'), openSync(pipes[1], 'r')];
  rmSync(folder, { recursive: true });

  function receive(target: Uint8Array) {
    for (let filled = 0; filled < target.length;) {
      const count = readSync(replies, target, filled, target.length - filled, null);
      if (count === 0) throw new Error(`The kernels crashed under ${program}.`);
      filled += count;
    }
    return target;
  }

  function call(name: string, values) {
    writeFileSync(requests, encodeCall(name, values));
    const reply = Buffer.from(receive(new Uint8Array(8 + MESSAGE_BYTES)));
    for (const value of values) if (receive(new Uint8Array(1))[0]) receive(bytesOf(value));
    if (reply[8] !== 0) throw new RangeError(reply.toString('latin1', 8, reply.indexOf(0, 8)));
    return reply.readDoubleLE(0);
  }

  const names = Object.keys(createWasmKernels().functions);
  return {
    variant: 'baseline' as const,
    functions: Object.fromEntries(names.map((name) => [name, (...values) => call(name, values)])),
    close: () => [requests, replies].forEach((pipe) => closeSync(pipe)),
  };
}
