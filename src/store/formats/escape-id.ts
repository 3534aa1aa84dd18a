// Ids as names in other formats. What a format cannot hold, or what could lead out of a folder, becomes %XX.

/** Controls, backslashes, a drive's colon, and all that makes a path absolute or one of its parts '', '.' or '..'. */
const IN_ANY_PATH = String.raw`[\0-\x1f\x7f\\]|(?<=^[A-Za-z]):|(?<=^|/)/|/$|(?<=^|/)\.(?=\.?(?:/|$)|_|DS_Store)|(?<=^|/)_(?=_MACOSX)`;
/** Hidden names, and those that Windows refuses. */
const IN_A_FOLDER = String.raw`[<>:"|?*]|(?<=^|/)\.|[. ](?=/)|(?<=^|/)(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:[./]|$))[a-z]`;
/** WebDataset ends a key at its file name's first dot, and skips names in double underscores. */
const IN_A_SAMPLE = String.raw`\.(?![^]*/)|^_(?=_)`;

const rule = (...patterns: string[]): RegExp =>
  new RegExp([...patterns, '%(?=[0-7][0-9a-f])'].join('|'), 'gi');

const UNSAFE = {
  archive: rule(IN_ANY_PATH),
  flat: rule(IN_ANY_PATH, '/'),
  folder: rule(IN_ANY_PATH, IN_A_FOLDER),
  tar: rule(IN_ANY_PATH, IN_A_SAMPLE),
  kaldi: rule(String.raw`[\0-\x20\x7f]`),
  line: rule(String.raw`[\0-\x1f\x7f]|^ | $`),
} as const;

export type NamingRule = keyof typeof UNSAFE;

export function escapeId(id: string, naming: NamingRule): string {
  return id.replace(
    UNSAFE[naming],
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** Undoes `escapeId`. A name that it could not have made stays as it is. */
export function unescapeId(name: string, naming: NamingRule): string {
  if (!name.includes('%')) return name;
  const id = name.replace(/%([0-7][0-9A-F])/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return escapeId(id, naming) === name ? id : name;
}
