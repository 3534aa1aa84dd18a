import { SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import { listSome } from '../../core/text/text.js';
import type { LabelVocabulary } from '../items/label-vocabulary.js';

export const UNICODE_FORMS = ['NFC', 'NFD', 'NFKC', 'NFKD', 'none'] as const;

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

/** The characters of these texts in code point order, from code 1. Code 0 is padding. */
export function fitCharacterVocabulary(
  texts: Iterable<string>,
  options: TextNormalisation = {},
): CharacterVocabulary {
  const rules = {
    form: checkChoice('form', options.form ?? 'NFC', UNICODE_FORMS),
    lowercase: options.lowercase ?? false,
  };
  const seen = new Set<string>();
  for (const text of texts) for (const character of normaliseText(text, rules)) seen.add(character);
  const sorted = [...seen].sort((a, b) => (a.codePointAt(0) ?? 0) - (b.codePointAt(0) ?? 0));
  return { labels: ['', ...sorted], paddingId: 0, ...rules };
}

/** Normalises a text as the vocabulary's own were, and gives a code for each character that it knows. */
export function encodeCharacters(vocabulary: CharacterVocabulary, text: string): EncodedText {
  let known = codesByVocabulary.get(vocabulary);
  if (!known) {
    known = new Map(
      vocabulary.labels.flatMap((label, code) => (code === vocabulary.paddingId ? [] : [[label, code]])),
    );
    codesByVocabulary.set(vocabulary, known);
  }
  const codes: number[] = [];
  const unknown: string[] = [];
  for (const character of normaliseText(text, vocabulary)) {
    const code = known.get(character);
    if (code === undefined) unknown.push(character);
    else codes.push(code);
  }
  return { codes: Int32Array.from(codes), unknown };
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
