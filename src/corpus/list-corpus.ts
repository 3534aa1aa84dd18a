import { files } from '../core/platform.js';
import type { CorpusOptions } from './corpus.js';
import { listCsv } from './formats/csv-manifest.js';
import { listAudioFile, listFolder } from './formats/folder.js';
import type { Listing } from './listing.js';

/** Recognises what kind of corpus a path is, and lists it. */
export async function listCorpus(path: string, options: CorpusOptions): Promise<Listing> {
  if (files().stat(path)?.kind === 'folder') return listFolder(path, options);
  const source = files().open(path);
  try {
    return /\.(csv|tsv|txt)(\.gz)?$/i.test(path) ? listCsv(source) : listAudioFile(path);
  } finally {
    source.close();
  }
}
