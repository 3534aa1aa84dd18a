import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { numberedLines, withTextFile, type TextOptions } from '../../core/io/text-file.js';
import { counted, listSome } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import type { Dataset } from '../dataset/dataset.js';
import { encodeCharacters, listCharacters, type CharacterVocabulary } from './characters.js';

export interface PromptOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Prompts in a batch. 32 by default. */
  readonly size?: number;
  /** Characters that each prompt is padded or cut to. 140 by default. */
  readonly length?: number;
}

export interface PromptBatch {
  /** As given, trimmed. */
  readonly prompts: readonly string[];
  /** (batch, length) */
  readonly text: Tensor<Int32Array>;
  /** The characters that were encoded: (batch). */
  readonly textLengths: Tensor<Int32Array>;
}

export interface PromptBatches extends Dataset<PromptBatch> {
  get(index: number): PromptBatch;
  /** The prompts, by position from 0, that lost characters which the vocabulary lacks. */
  readonly unknown: readonly { readonly prompt: number; readonly characters: readonly string[] }[];
  /** The prompts that were cut, with the length that they had. */
  readonly overlong: readonly { readonly prompt: number; readonly length: number }[];
}

const MOST_CODES_A_BATCH = 2 ** 28;

/** A text file's lines, trimmed, without the blank ones. */
export function readPrompts(path: string, options: TextOptions = {}): string[] {
  return withTextFile(path, options, (source) => {
    const prompts = Array.from(numberedLines(source), ({ text }) => text);
    if (prompts.length > 0) return prompts;
    throw new SonorantError('bad-file', {
      where: path,
      problem: 'It holds no prompt.',
      remedy: 'Write one on each line.',
    });
  });
}

/** Prompts for inference: trimmed, encoded, padded, and batched in order with a short last batch. */
export function promptBatches(
  prompts: readonly string[],
  characters: CharacterVocabulary | undefined,
  options: PromptOptions = {},
): PromptBatches {
  if (!characters) {
    throw new SonorantError('bad-option', {
      problem: 'Prompts cannot be encoded without the vocabulary of the training data.',
      remedy: "Convert the data set's meta.pkl to vocab.json, as docs/text-to-speech.md shows.",
    });
  }
  const size = checkInteger('size', options.size ?? 32, 1);
  const length = checkInteger(
    'length',
    options.length ?? 140,
    1,
    Math.floor(MOST_CODES_A_BATCH / Math.min(size, prompts.length)),
  );
  const trimmed = prompts.map((prompt) => prompt.trim());
  const encoded = trimmed.map((prompt) => encodeCharacters(characters, prompt));
  const empty = encoded.findIndex(({ codes }) => codes.length === 0);
  if (empty >= 0) {
    throw new SonorantError('bad-data', {
      where: `prompt ${empty}`,
      problem: trimmed[empty]
        ? `The vocabulary has none of its characters: ${listCharacters(encoded[empty].unknown)}.`
        : 'It is empty.',
      remedy: 'Remove it, or spell it in the characters of the training texts.',
    });
  }
  const unknown = encoded.flatMap(({ unknown }, prompt) =>
    unknown.length > 0 ? [{ prompt, characters: unknown }] : [],
  );
  const overlong = encoded.flatMap(({ codes }, prompt) =>
    codes.length > length ? [{ prompt, length: codes.length }] : [],
  );
  const which = (found: { prompt: number }[]): string =>
    `${counted(found.length, 'prompt')} (at ${listSome(found.map(({ prompt }) => String(prompt)))})`;
  if (unknown.length > 0) {
    warn(
      options,
      `Left unknown characters out of ${which(unknown)}: ${listCharacters(unknown.flatMap((lost) => lost.characters))}.`,
    );
  }
  if (overlong.length > 0)
    warn(options, `Cut ${which(overlong)} to ${length} characters. Raise \`length\` to keep all.`);

  const count = Math.ceil(prompts.length / size);
  return {
    length: count,
    unknown,
    overlong,
    get(index) {
      const first = checkInteger('The batch index', index, 0, count - 1) * size;
      const rows = encoded.slice(first, first + size).map(({ codes }) => codes.subarray(0, length));
      const data = new Int32Array(rows.length * length).fill(characters.paddingId);
      rows.forEach((codes, row) => data.set(codes, row * length));
      return {
        prompts: trimmed.slice(first, first + size),
        text: { shape: [rows.length, length], data },
        textLengths: { shape: [rows.length], data: Int32Array.from(rows, (codes) => codes.length) },
      };
    },
  };
}
