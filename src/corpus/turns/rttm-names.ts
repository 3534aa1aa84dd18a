// Fields of RTTM, UEM and CTM are divided by white space, so that in a name is written as in a URL: `Ann%20Lee`.

export function escapeField(name: string): string {
  return name.replace(/[\s\p{Cc}]|%(?=[\dA-F]{2})/gu, encodeURIComponent);
}

/** A field that `escapeField` could not have made stays as it is. */
export function unescapeField(field: string): string {
  if (!field.includes('%')) return field;
  try {
    const name = field.replace(/(%[\dA-F]{2})+/g, decodeURIComponent);
    return escapeField(name) === field ? name : field;
  } catch {
    return field;
  }
}
