// How Sonorant reaches its own code by name. The command line's bundle has another version of this file, from
// scripts/bundle.js, so that it and its threads never load a second copy of the library.

/** `path` is from the top of the source, with no extension. */
export function importOwn(path: string): Promise<unknown> {
  return import(new URL(`../${path}.js`, import.meta.url).href);
}

/** From the package's root: the script of a thread whose source is `src/node/NAME.ts`. */
export const threadScript = (name: string): string => `dist/node/${name}.js`;
