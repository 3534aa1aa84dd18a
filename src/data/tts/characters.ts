import { SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import { compareText, listSome } from '../../core/text/text.js';
import type { LabelVocabulary } from '../items/label-vocabulary.js';

export const UNICODE_FORMS = ['NFC', 'NFD', 'NFKC', 'NFKD', 'none'] as const;

/** What has a code: each character, or each word between spaces, such as a phone or a piece of a word. */
export const TEXT_UNITS = ['characters', 'words'] as const;
export type TextUnits = (typeof TEXT_UNITS)[number];

export interface TextNormalisation {
  /** The Unicode form that texts are brought to. `NFC` by default. */
  readonly form?: (typeof UNICODE_FORMS)[number];
  /** False by default. */
  readonly lowercase?: boolean;
}

/** Code i stands for the Unicode code point `labels[i]`. No text is ever encoded as `paddingId`. */
export interface CharacterVocabulary extends LabelVocabulary, Required<TextNormalisation> {
  readonly paddingId: number;
}

export interface EncodedText {
  readonly codes: Int32Array;
  /** The characters that the vocabulary lacks, which were left out, in order. */
  readonly unknown: readonly string[];
}

const codesByVocabulary = new WeakMap<CharacterVocabulary, Map<string, number>>();

/** Lower-cased and normalised, with each run of white space as one space and none at the ends. */
function normaliseText(text: string, { form, lowercase }: Required<TextNormalisation>): string {
  const normalise = (raw: string): string => (form === 'none' ? raw : raw.normalize(form));
  // Either step can undo the other: ℌ becomes H, and İ becomes i and a combining dot.
  const cased = lowercase ? normalise(normalise(text).toLowerCase()) : normalise(text);
  return cased.replace(/\s+/g, ' ').trim();
}

function unitsOf(text: string, rules: Required<TextNormalisation>, units: TextUnits): Iterable<string> {
  const normalised = normaliseText(text, rules);
  return units === 'words' && normalised ? normalised.split(' ') : normalised;
}

export function fitUnitVocabulary(
  texts: Iterable<string>,
  options: TextNormalisation,
  units: TextUnits,
): CharacterVocabulary {
  const rules = {
    form: checkChoice('form', options.form ?? 'NFC', UNICODE_FORMS),
    lowercase: options.lowercase ?? false,
  };
  const seen = new Set<string>();
  for (const text of texts) for (const unit of unitsOf(text, rules, units)) seen.add(unit);
  const sorted = [...seen].sort(
    (a, b) => (a.codePointAt(0) ?? 0) - (b.codePointAt(0) ?? 0) || compareText(a, b),
  );
  return { labels: ['', ...sorted], paddingId: 0, ...rules };
}

/** The characters of these texts in code point order, from code 1. Code 0 is padding. */
export function fitCharacterVocabulary(
  texts: Iterable<string>,
  options: TextNormalisation = {},
): CharacterVocabulary {
  return fitUnitVocabulary(texts, options, 'characters');
}

export function encodeUnits(vocabulary: CharacterVocabulary, text: string, units: TextUnits): EncodedText {
  let known = codesByVocabulary.get(vocabulary);
  if (!known) {
    known = new Map(
      vocabulary.labels.flatMap((label, code) => (code === vocabulary.paddingId ? [] : [[label, code]])),
    );
    codesByVocabulary.set(vocabulary, known);
  }
  const codes: number[] = [];
  const unknown: string[] = [];
  for (const unit of unitsOf(text, vocabulary, units)) {
    const code = known.get(unit);
    if (code === undefined) unknown.push(unit);
    else codes.push(code);
  }
  return { codes: Int32Array.from(codes), unknown };
}

/** Normalises a text as the vocabulary's own were, and gives a code for each character that it knows. */
export function encodeCharacters(vocabulary: CharacterVocabulary, text: string): EncodedText {
  return encodeUnits(vocabulary, text, 'characters');
}

/** The text of some codes, without their padding. */
export function decodeCharacters(
  { labels, paddingId }: CharacterVocabulary,
  codes: ArrayLike<number>,
): string {
  return Array.from(codes, (code) => {
    if (code === paddingId) return '';
    if (labels[code] !== undefined) return labels[code];
    throw new SonorantError('mismatch', {
      problem: `The code ${code} is not among the vocabulary's ${labels.length}.`,
      remedy: 'Use the vocabulary that encoded the text.',
    });
  }).join('');
}

/** Such as `"é" (U+00E9)`, since many characters look alike or like nothing. */
export function listCharacters(characters: Iterable<string>): string {
  const hex = (character: string): string =>
    (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  return listSome(
    [...new Set(characters)].map((character) => `${JSON.stringify(character)} (U+${hex(character)})`),
  );
}
