// The names inside a store's folder. Only files that match them are ever removed.
import { SonorantError } from '../core/errors.js';
import { files } from '../core/platform.js';
import { listSome } from '../core/text/text.js';

export const DESCRIPTION_FILE = 'store.json';
export const SHARDS_FOLDER = 'shards';
/** Its presence also marks a store whose first build has not finished. */
export const RECEIPTS_FOLDER = '.sonorant-receipts';

const PARTIAL_PREFIX = '.sonorant-partial-';
/** Files of ours or of the operating system that do not stop a folder from counting as empty. */
export const LITTER = /^(\.sonorant-(lock|partial)-.*|\.DS_Store|Thumbs\.db|desktop\.ini|lost\+found)$/;
const OUR_FILES = [
  ['', /^index-[0-9a-f]{32}\.safetensors$/],
  [SHARDS_FOLDER, /^[0-9a-f]{32}\.npy$/],
  [RECEIPTS_FOLDER, /^[0-9a-f]{32}\.json$/],
] as const;

export const indexName = (checksum: string): string => `index-${checksum.slice(0, 32)}.safetensors`;
export const shardName = (checksum: string): string => `${SHARDS_FOLDER}/${checksum.slice(0, 32)}.npy`;
export const receiptName = (key: string): string => `${RECEIPTS_FOLDER}/${key}.json`;

/** A name for a file that is complete only once it is renamed. */
export const partialName = (): string => `${PARTIAL_PREFIX}${crypto.randomUUID()}`;
export const isPartial = (name: string): boolean => name.startsWith(PARTIAL_PREFIX);

/** The names in a folder, or none if there is no such folder. */
export function listIfThere(folder: string): string[] {
  return files().stat(folder)?.kind === 'folder' ? files().list(folder) : [];
}

/** Refuses to take over a folder that holds someone's files. `what` is what we would make of it. */
export function refuseOccupied(folder: string, what: string): void {
  const isFile = files().stat(folder)?.kind === 'file';
  const foreign = listIfThere(folder).filter((name) => !LITTER.test(name));
  if (!isFile && foreign.length === 0) return;
  throw new SonorantError('conflict', {
    where: folder,
    problem: isFile
      ? `This is a file, and ${what} is a folder.`
      : `This folder is not ${what}, and holds other files (${listSome(foreign, 3)}).`,
    remedy: 'Name a new or empty folder.',
  });
}

/** Our files in a store that are half-written or not `wanted`, by their names from the store's folder. */
export function leftoversIn(folder: string, wanted: (name: string) => boolean): string[] {
  return OUR_FILES.flatMap(([inner, pattern]) => {
    const fromStore = (name: string): string => (inner ? `${inner}/${name}` : name);
    return listIfThere(files().path.join(folder, inner))
      .filter((name) => isPartial(name) || (pattern.test(name) && !wanted(fromStore(name))))
      .map(fromStore);
  });
}

/** Removes the leftovers. The caller holds the lock. */
export function sweepStore(folder: string, wanted: (name: string) => boolean): void {
  for (const name of leftoversIn(folder, wanted)) files().remove(files().path.join(folder, name));
}

/** Removes a store's folder if nothing is in it but its own empty folders. */
export function removeIfBare(folder: string): void {
  const isBare = (name: string): boolean =>
    [SHARDS_FOLDER, RECEIPTS_FOLDER].includes(name) &&
    listIfThere(files().path.join(folder, name)).length === 0;
  if (listIfThere(folder).every(isBare)) files().remove(folder);
}
