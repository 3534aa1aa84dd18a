import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { memorySource } from '../../src/core/io/files.js';
import { decodeFloat16, encodeFloat16 } from '../../src/core/arrays/float16.js';
import { encodeNpy, encodeNpyHeader, openNpy } from '../../src/core/io/npy.js';
import { readNumbers } from '../../src/core/io/ranged-array.js';
import { fuzz } from '../support/fuzz.js';
import { describeWith, python } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const open = (bytes: Uint8Array) => openNpy(memorySource(bytes, 'a.npy'));
const sample = Buffer.concat(encodeNpy({ shape: [3, 2], data: Float32Array.of(1, 2, 3, 4, 5, 6) }));
const edited = (from: string, to: string) =>
  Buffer.from(sample.toString('latin1').replace(from, to), 'latin1');

test('float16 keeps every value, and rounds ties to even', () => {
  const bits = Uint16Array.from({ length: 1 << 16 }, (_, i) => i).filter((all) => (all & 0x7fff) <= 0x7c00);
  expect(Buffer.from(encodeFloat16(decodeFloat16(bits)).buffer).equals(Buffer.from(bits.buffer))).toBe(true);
  const rounded = decodeFloat16(
    encodeFloat16([2049, 2051, 2049.000001, 65519, 65520, 2 ** -25, 3 * 2 ** -25, NaN]),
  );
  expect([...rounded]).toEqual([2048, 2052, 2050, 65504, Infinity, 0, 2 ** -23, NaN]);
});

test('a header keeps its length as the rows grow', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(), { maxLength: 12 }), fc.maxSafeNat(), (rest, rows) => {
      expect(encodeNpyHeader('uint8', [rows, ...rest])).toHaveLength(
        encodeNpyHeader('uint8', [0, ...rest]).length,
      );
    }),
  );
});

test('reads a range, and refuses pickles and sizes that the file lacks', () => {
  expect([...readNumbers(open(sample), 1, 2)]).toEqual([3, 4]);
  expect(() => open(edited("'<f4'", "'|O' "))).toThrow('never loaded');
  expect(() => open(edited("'<f4'", "'<c8'"))).toThrow('not a real number');
  expect(() => open(edited('(3, 2), }          ', '(30000000000, 2), }'))).toThrow('ends after 152 bytes');
});

test('survives mutation', async () => {
  for (const bytes of [sample, edited('False', 'True '), edited('<f4', '>i4')]) {
    expect((await fuzz(bytes, (mutated) => readNumbers(open(mutated)))).refused).toBeGreaterThan(50);
  }
});

describeWith(['peers'], 'against NumPy', () => {
  test('every type, byte order, layout and version is read, and float16 rounds alike', () => {
    const folder = scratchFolder();
    const doubles = Float64Array.from({ length: 5000 }, (_, i) => Math.sin(i) * 2 ** ((i % 44) - 27));
    writeFileSync(join(folder, 'doubles.npy'), Buffer.concat(encodeNpy({ shape: [5000], data: doubles })));
    const names = python(
      `import numpy as np, os, sys, itertools
os.chdir(sys.argv[1])
np.save('halves.npy', np.load('doubles.npy').astype('f2'))
for i, (code, end, order) in enumerate(itertools.product('f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8'.split(), '<>', 'CF')):
    with open(f'{i}.npy', 'wb') as f:
        np.lib.format.write_array(f, np.arange(24).reshape(4, 3, 2).astype(end + code, order=order), (1 + i % 3, 0))
    print(f'{i}.npy')`,
      folder,
    );
    expect(names.trim().split('\n')).toHaveLength(44);
    for (const name of names.trim().split('\n')) {
      const array = open(readFileSync(join(folder, name)));
      expect([array.shape, [...readNumbers(array, 1, 3)]]).toEqual([
        [4, 3, 2],
        Array.from({ length: 12 }, (_, i) => 6 + i),
      ]);
    }
    const ours = Buffer.concat(encodeNpy({ shape: [5000], data: encodeFloat16(doubles) }, 'float16'));
    expect(ours.equals(readFileSync(join(folder, 'halves.npy')))).toBe(true);
  });
});
