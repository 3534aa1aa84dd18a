// The smallest parts of a passage that can go to different speakers. Their texts, end to end, are the passage's.
import type { Passage } from './read-transcript.js';
import type { TimedText } from './whisper.js';

/** A sentence ends at its mark and a space, or before the dash with which subtitles show another speaker. */
const SENTENCE_END =
  /(?<=[.?!…؟।]["'”’»)]?\s)(?=[^\s\p{Ll}])(?<!\b(?:Mrs?|Ms|Dr|St|\p{Lu})\.\s)|(?<=[。？！])/u;
/** How far on in the text the next word is looked for. Words with no times lie between. */
const SEARCH_CHARACTERS = 200;

/** Timed words may lack the passage's punctuation, spaces and numerals, so its own text is cut where they begin. */
function timedWords(text: string, words: readonly TimedText[]): TimedText[] {
  if (text.trim() === '') return words.map((word) => ({ ...word, text: `${word.text.trim()} ` }));
  const found: { word: TimedText; at: number }[] = [];
  let cursor = 0;
  for (const word of words) {
    const spelling = word.text.trim();
    const offset = spelling
      ? text.slice(cursor, cursor + SEARCH_CHARACTERS + spelling.length).indexOf(spelling)
      : -1;
    if (offset < 0) continue;
    // An opening mark goes with the word after it.
    const opening = /(?<=\s)[^\s\p{L}\p{N}]+$/u.exec(text.slice(cursor, cursor + offset))?.[0].length ?? 0;
    found.push({ word, at: found.length === 0 ? 0 : cursor + offset - opening });
    cursor += offset + spelling.length;
  }
  return found.map(({ word, at }, i) => ({ ...word, text: text.slice(at, found[i + 1]?.at) }));
}

/** Each sentence gets the share of the time that it has of the characters. */
function sentences({ start, end, text }: TimedText): TimedText[] {
  const timeAt = (characters: number): number => start + ((end - start) * characters) / text.length;
  let before = 0;
  return text.split(SENTENCE_END).map((sentence) => {
    const from = timeAt(before);
    before += sentence.length;
    return { start: from, end: timeAt(before), text: sentence };
  });
}

/** Words where they have times, and otherwise sentences, whose times are estimates. */
export function partsOf(passage: Passage): { parts: TimedText[]; areWords: boolean } {
  const words = timedWords(passage.text, passage.words ?? []);
  if (words.length > 0) return { parts: words, areWords: true };
  const text = passage.text.trim();
  return { parts: text ? sentences({ ...passage, text }) : [], areWords: false };
}
