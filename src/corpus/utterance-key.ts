import { SonorantError } from '../core/errors.js';
import { defineTask, yieldToEvents } from '../core/work/executor.js';
import type { FileInfo } from '../core/io/files.js';
import { checksumInTurns, checksumOf, fingerprint } from '../core/fingerprint.js';
import { files, withFile } from '../core/platform.js';
import { reportProgress, runInOrder, type WorkOptions } from '../core/work/work.js';
import { wordsOf } from './command-output.js';
import { utteranceAt, type Corpus, type Utterance } from './corpus.js';

/** A file this large may hold many utterances, so its checksum is kept for as long as it is unchanged. */
const REMEMBERED_FROM_BYTES = 1 << 20;
const MOST_REMEMBERED = 4096;
const UTTERANCES_A_TASK = 256;
const STAGE = 'Fingerprinting files';
const remembered = new Map<string, string>();

const versionOf = (path: string, info: FileInfo): string => JSON.stringify([path, info]);

/** Whether to keep a checksum that is begun now. A second write within one tick of the disk's clock leaves no trace. */
function isWorthRemembering({ size, changed }: FileInfo): boolean {
  const tickMilliseconds = changed % 1000 === 0 ? 2000 : 20;
  return size >= REMEMBERED_FROM_BYTES && Math.abs(Date.now() - changed) > tickMilliseconds;
}

function remember(version: string, checksum: string): void {
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(version, checksum);
}

/** Reads a large file ahead of `contentsOf`, which would hold up Ctrl-C for as long as that takes. */
async function readAhead(path: string): Promise<void> {
  try {
    const info = files().stat(path);
    if (info?.kind !== 'file' || !isWorthRemembering(info)) return;
    if (remembered.has(versionOf(path, info))) return;
    const source = files().open(path);
    remember(versionOf(path, info), await checksumInTurns(source).finally(() => source.close()));
  } catch (error) {
    if (!(error instanceof SonorantError)) throw error;
  }
}

/** Undefined where there is no readable file. Whoever reads the audio reports that. */
function contentsOf(path: string): string | undefined {
  try {
    const info = files().stat(path);
    if (info?.kind !== 'file' || info.size === 0) return undefined;
    const version = versionOf(path, info);
    let checksum = remembered.get(version);
    if (checksum) return checksum;
    const isKept = isWorthRemembering(info);
    checksum = withFile(path, checksumOf);
    if (isKept) remember(version, checksum);
    return checksum;
  } catch (error) {
    if (error instanceof SonorantError) return undefined;
    throw error;
  }
}

/**
 * A fingerprint of an utterance's audio: the bytes of its file and the part of them that it takes. Names and
 * dates do not count, so a moved corpus keeps its keys. A command counts with the files that it names.
 */
export function utteranceKey(utterance: Utterance): string {
  const { path, command, start, end, channel, embeddedRow, timeAxis, npyRate, salvage } = utterance;
  const contents =
    command === undefined
      ? undefined
      : wordsOf(command).map((word) => contentsOf(files().path.resolve(path, word)) ?? word);
  const reading = { start, end, channel, embeddedRow, timeAxis, npyRate, salvage: salvage || undefined };
  return fingerprint([contents ?? contentsOf(path), reading]);
}

export const keysTask = defineTask(import.meta.url, 'keysTask', async (utterances: Utterance[]) => {
  const keys: string[] = [];
  for (const utterance of utterances) {
    await yieldToEvents();
    await readAhead(utterance.path);
    keys.push(utteranceKey(utterance));
  }
  return keys;
});

/** The key of each utterance, in order, with the files read in parallel. */
export async function utteranceKeys(corpus: Corpus, work: WorkOptions = {}): Promise<string[]> {
  const { length } = corpus.table;
  function* blocks(): Generator<Utterance[]> {
    for (let start = 0; start < length; start += UTTERANCES_A_TASK) {
      const count = Math.min(UTTERANCES_A_TASK, length - start);
      yield Array.from({ length: count }, (_, i) => utteranceAt(corpus, start + i));
    }
  }
  const keys: string[] = [];
  reportProgress(work, STAGE, 0, length);
  for await (const block of runInOrder(keysTask, blocks(), work)) {
    keys.push(...block);
    reportProgress(work, STAGE, keys.length, length);
  }
  return keys;
}
