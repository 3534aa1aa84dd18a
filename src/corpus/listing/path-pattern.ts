import { messageOf, SonorantError } from '../../core/errors.js';
import {
  columnBuilder,
  columnOf,
  findColumn,
  textAt,
  type Table,
  type TextColumn,
} from '../../core/text/table.js';

/** `a/b.wav` as `a/b`. */
export function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.[a-z\d]{1,8}$/i, '');
}

/** `a/b.wav` as `b`. */
export function stemOf(path: string): string {
  return withoutExtension(path.slice(path.lastIndexOf('/') + 1));
}

export function isPattern(text: string): boolean {
  return /\{\w+\}|\(\?<\w+>/.test(text);
}

function compile(pattern: string): RegExp {
  const refuse = (problem: string): SonorantError =>
    new SonorantError('bad-option', {
      problem: `The pattern "${pattern}" ${problem}.`,
      remedy: 'Write it like {label}_{speaker}_* or {speaker}/*.',
    });
  if (!isPattern(pattern)) throw refuse('names no column');
  const translated = pattern.replace(/\{(\w+)\}|\*\*?|[$()+.?[\\\]^{|}]/g, (token, name?: string) => {
    if (name) return `(?<${name}>[^/]+?)`;
    return token === '**' ? '.*' : token === '*' ? '[^/]*' : `\\${token}`;
  });
  try {
    return pattern.includes('(?<') ? new RegExp(pattern) : new RegExp(`(?:^|/)${translated}$`, 'i');
  } catch (error) {
    throw refuse(`is not valid (${messageOf(error)})`);
  }
}

/**
 * A column for each `{name}` of a pattern, matched against the end of each path (or id), with or without
 * its extension. `*` stays within a name and `**` crosses folders. A regular expression with named groups
 * serves too.
 */
export function columnsFromPattern(
  table: Table,
  pattern: string,
  whereIs: (row: number) => string | undefined = () => undefined,
): TextColumn[] {
  const expression = compile(pattern);
  const paths = findColumn(table, 'path') ?? columnOf(table, 'id');
  const names = Object.keys(new RegExp(`${expression.source}|`).exec('')?.groups ?? {});
  const builders = names.map(columnBuilder);
  for (let row = 0; row < table.length; row++) {
    const path = textAt(paths, row);
    const groups = (expression.exec(withoutExtension(path)) ?? expression.exec(path))?.groups;
    if (!groups) {
      throw new SonorantError('bad-data', {
        where: whereIs(row),
        problem: `"${path}" does not match the pattern "${pattern}".`,
        remedy: 'Change the pattern, or rename the file.',
      });
    }
    names.forEach((name, i) => builders[i].push(groups[name] ?? ''));
  }
  return builders.map((builder) => builder.finish());
}
