// Praat's long and short text formats hold the same numbers, strings and flags. All else is commentary.
import type { SonorantError } from '../../core/errors.js';
import { badManifest } from '../listing/listing.js';
import { parseDecimal } from '../listing/settle-times.js';
import { checkedInterval, inOrder, type Interval, type Tier } from './alignment.js';

interface Values {
  string(what: string): string;
  number(what: string): number;
  flag(what: string): string;
  atEnd(): boolean;
  readonly where: () => string;
}

function valuesOf(text: string, name: string): Values {
  // A string's opening mark, a comment, an index in brackets, or a word.
  const token = /"|![^\n]*|\[[^\]\n]{0,20}\]|[^\s"=[]+/g;
  let position = 0;
  const where = (): string => `${name}, line ${text.slice(0, position).split('\n').length}`;
  const damaged = (problem: string): SonorantError =>
    badManifest(where(), problem, 'The TextGrid is damaged: save it again from Praat or its aligner.');

  function next(): string | undefined {
    for (let match = token.exec(text); match; match = token.exec(text)) {
      position = match.index;
      if (/^(<\w+>$|[\d+.-])/.test(match[0])) return match[0];
      if (match[0] !== '"') continue;
      let end = text.indexOf('"', position + 1);
      while (end >= 0 && text[end + 1] === '"') end = text.indexOf('"', end + 2);
      if (end < 0) throw damaged('A quotation mark is not closed.');
      token.lastIndex = end + 1;
      return text.slice(position, end + 1);
    }
    position = token.lastIndex = text.length;
    return undefined;
  }
  function expect(what: string, fits: (value: string) => boolean): string {
    const value = next();
    if (value !== undefined && fits(value)) return value;
    throw damaged(
      value === undefined ? `The file ends before ${what}.` : `Expected ${what}, not ${value.slice(0, 40)}.`,
    );
  }
  // Some tools write times with the decimal comma of their locale.
  const toNumber = (value: string): number => parseDecimal(value.replace(',', '.'));
  return {
    string: (what) =>
      expect(what, (value) => value[0] === '"')
        .slice(1, -1)
        .replaceAll('""', '"'),
    number: (what) => toNumber(expect(what, (value) => !Number.isNaN(toNumber(value)))),
    flag: (what) => expect(what, (value) => value[0] === '<'),
    atEnd: () => next() === undefined,
    where,
  };
}

function readTier(values: Values): Tier {
  const kind = values.string("a tier's class");
  if (kind !== 'IntervalTier' && kind !== 'TextTier') {
    throw badManifest(
      values.where(),
      `"${kind.slice(0, 40)}" is not a kind of tier.`,
      'Save the TextGrid again.',
    );
  }
  const name = values.string("a tier's name");
  values.number("a tier's start");
  values.number("a tier's end");
  const count = values.number('the number of intervals');
  const intervals: Interval[] = [];
  while (intervals.length < count) {
    const start = values.number('a time');
    const end = kind === 'TextTier' ? start : values.number('an end time');
    intervals.push(checkedInterval(start, end, values.string('a label').trim(), values.where));
  }
  return { name, intervals: inOrder(intervals) };
}

/** The tiers of a TextGrid. Repeated names, gaps and tiers that outlast the grid are taken as they are. */
export function parseTextGrid(text: string, name: string): Tier[] {
  const values = valuesOf(text.replace(/\r{0,2}\n|\r/g, '\n'), name);
  if (!values.string('the file type').startsWith('ooTextFile') || values.string('the class') !== 'TextGrid') {
    throw badManifest(name, 'This is not a TextGrid in text form.', 'In Praat, use "Save as text file".');
  }
  values.number('the start time');
  values.number('the end time');
  const count = values.flag('<exists>') === '<exists>' ? values.number('the number of tiers') : 0;
  const tiers: Tier[] = [];
  while (tiers.length < count) tiers.push(readTier(values));
  if (values.atEnd()) return tiers;
  throw badManifest(
    values.where(),
    'The file goes on after its last tier.',
    'Correct the "size" above this line.',
  );
}
