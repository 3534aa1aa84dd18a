import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { recordAt } from '../../src/core/text/table.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { scratchFolder } from '../support/scratch.js';

/** A new folder that holds these files. */
export function folderWith(contents: Record<string, string | Uint8Array>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** 8 kHz WAV, with a function of the sample's number for each channel. */
export function wavOf(seconds: number, ...channels: ((i: number) => number)[]) {
  const length = 8000 * seconds;
  return encodeWav({
    sampleRate: 8000,
    channels: channels.map((sample) => Float32Array.from({ length }, (_, i) => sample(i))),
  });
}

export const tone = (pitch: number, seconds = 0.25) =>
  wavOf(seconds, (i) => 0.3 * Math.sin((i * pitch) / 100));

export const recordsOf = ({ table }) =>
  Array.from({ length: table.length }, (_, row) => recordAt(table, row));

export const emptyFiles = (...names) => folderWith(Object.fromEntries(names.map((name) => [name, ''])));

/** A corpus with its rows, and what was said while it was read. */
export async function readWithEvents(path, options = {}) {
  const said = { note: [], warning: [] };
  const corpus = await readCorpus(path, {
    ...options,
    onEvent: ({ type, message }) => said[type]?.push(message),
  });
  return { corpus, records: recordsOf(corpus), notes: said.note, warnings: said.warning };
}
