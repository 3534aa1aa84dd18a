import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { isNpy, openNpy } from '../../core/io/npy.js';
import { readNumbers } from '../../core/io/ranged-array.js';
import { asText, numberedLines } from '../../core/io/text-file.js';
import { withFile } from '../../core/platform.js';
import { checkedMask } from '../../models/statistics/frame-mask.js';

const WORDS = new Map([
  ['true', 1],
  ['false', 0],
]);

function* valuesOfText(source: ByteSource): Generator<number> {
  for (const { line, text } of numberedLines(asText(source))) {
    for (const word of text.split(/\s+/)) {
      const value = WORDS.get(word.toLowerCase()) ?? Number(word);
      if (value === 0 || value === 1) yield value;
      else
        throw new SonorantError('bad-file', {
          where: `${source.name}, line ${line}`,
          problem: `"${word.slice(0, 40)}" is neither 0 nor 1.`,
          remedy: 'Give one of them for each row of the matrix, with no header.',
        });
    }
  }
}

/** A 0 or 1 for each of a matrix's rows, from a .npy file or from text. */
export function readMask(path: string, rows: number): Uint8Array {
  return withFile(path, (source) => {
    const array = isNpy(source) ? openNpy(source) : undefined;
    const values = array ? readNumbers(array, 0, array.shape[0]) : Uint8Array.from(valuesOfText(source));
    return checkedMask(values, rows, path);
  });
}
