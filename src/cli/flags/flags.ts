import { InvalidArgumentError, Option, type Command } from 'commander';
import type { TextOptions } from '../../core/io/text-file.js';
import { splitNames } from '../../core/text/text.js';
import { progressDisplay } from '../progress.js';

/** A parser for a flag that takes a whole number. */
export function wholeNumber(least = 0): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
  };
}

/** A parser for a flag that takes any finite number. */
export function realNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number, with a point for decimals.');
}

export const shareOrAny = (text: string): number | 'any' => (text === 'any' ? text : realNumber(text));

/** A parser for a flag that takes names between commas, and may be repeated. */
export function nameList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...splitNames(text)];
}

export function jsonFlag(): Option {
  return new Option('--json', 'print the result as one JSON object');
}

export function encodingFlag(): Option {
  return new Option(
    '--encoding <name>',
    'of text files that are not UTF-8, such as windows-1251 or shift_jis',
  );
}

/** For a text file that is read before a command's work begins. */
export function textOptionsOf({ encoding }: Pick<TextOptions, 'encoding'>): TextOptions {
  return { encoding, onEvent: progressDisplay().onEvent };
}

export function seedFlag(): Option {
  return new Option('--seed <n>', 'seed of every random draw').argParser(wholeNumber()).default(0);
}

/** Adds examples to a command's help, each a command line with what it does. */
export function addExamples(command: Command, examples: Readonly<Record<string, string>>): void {
  const lines = Object.entries(examples).map(([line, purpose]) => `  # ${purpose}\n  ${line}`);
  command.addHelpText('after', `\nExamples:\n${lines.join('\n\n')}`);
}
