/** HTML or SVG that is safe to emit. Only `markup` makes it, and that escapes all else. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | undefined | false | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** XML forbids most control characters even when escaped, and direction overrides would reorder our text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

function sourceOf(content: Content): string {
  if (content === undefined || content === false) return '';
  if (content instanceof Markup) return content.source;
  if (typeof content === 'number') return String(Math.round(100 * content) / 100);
  if (typeof content !== 'string') return content.map(sourceOf).join('');
  return content.replace(/[&<>"']/g, (char) => ENTITIES[char]).replace(UNPRINTABLE, '\ufffd');
}

/** A template tag. Text is escaped, lists are joined, and numbers are coordinates, kept to two decimals. */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  let source = '';
  for (let i = 0; i < parts.length; i++) source += parts[i].replace(/\n\s*/g, ' ') + sourceOf(contents[i]);
  return new Markup(source);
}

/** At most `most` characters. The middle goes, since names of files tend to differ at their ends. */
export function shorten(text: string, most: number): string {
  const characters = [...text];
  if (characters.length <= most) return text;
  const head = Math.floor((most - 1) / 2);
  return `${characters.slice(0, head).join('')}…${characters.slice(head + 1 - most).join('')}`;
}
