import { hasAudioName } from '../audio/extensions.js';
import { SonorantError } from '../core/errors.js';
import type { ByteSource } from '../core/io/files.js';
import { files, withFile } from '../core/platform.js';
import { asText, numberedLines } from '../core/io/text-file.js';
import { findColumn } from '../core/text/table.js';
import { decodeUtf8, listSome } from '../core/text/text.js';
import { note } from '../core/work/work.js';
import { hasStoreMark, isStore, notAStore } from '../store/description.js';
import { hasNpyName, type CorpusOptions } from './corpus.js';
import { listAudioFile, listFolder } from './folders/folder.js';
import { isPlainFile, listFiles } from './folders/list-files.js';
import { asOneSplit, joinSplits, splitManifestsIn, warnOfUnreadMetadata } from './folders/split-manifests.js';
import { listCsv } from './formats/csv-manifest.js';
import { listJson } from './formats/json-manifest.js';
import { listKaldi } from './formats/kaldi.js';
import { isLjSpeech, listLjSpeech } from './formats/ljspeech.js';
import { type Listing } from './listing/listing.js';

const MANIFEST_NAME = /\.(csv|tsv|txt|jsonl?|ndjson|scp|parquet|xlsx?|ods)(\.gz)?$/i;
const PARQUET_NAME = /\.parquet$/i;

/** The file that makes a folder a corpus of some tool's, in order of preference. */
const FOLDER_MANIFESTS = [
  /^wav\.scp$/,
  /^metadata\.(csv|jsonl)$/i,
  /^validated\.tsv$/,
  ...['cuts', 'supervisions', 'recordings'].map(
    (kind) => new RegExp(`(^|[_.-])${kind}([_.-].*)?\\.jsonl?(\\.gz)?$`),
  ),
  /^metadata\.parquet$/i,
];

/** Whether a file lists utterances, as opposed to being one. */
export function isManifest(source: ByteSource): boolean {
  if (hasAudioName(source.name) || hasNpyName(source.name)) return false;
  if (MANIFEST_NAME.test(source.name)) return true;
  const head = source.read(0, Math.min(source.size, 2048));
  const isText =
    head.length > 0 && head.every((byte) => byte >= 0x20 || byte === 0x09 || byte === 0x0a || byte === 0x0d);
  const start = decodeUtf8(head.subarray(0, 7));
  return start.startsWith('PAR1') || (isText && start !== 'NIST_1A');
}

async function listParquetFiles(
  source: string,
  folder: string,
  names: string[],
  options: CorpusOptions,
): Promise<Listing> {
  const { listParquet } = await import('./formats/parquet.js');
  return listParquet(source, folder, names, options);
}

function listFile(source: ByteSource, options: CorpusOptions): Listing | Promise<Listing> {
  const { name } = source;
  if (!isManifest(source)) return listAudioFile(name);
  if (PARQUET_NAME.test(name) || decodeUtf8(source.read(0, Math.min(source.size, 4))) === 'PAR1') {
    return listParquetFiles(name, files().path.dirname(name), [files().path.basename(name)], options);
  }
  if (/\.scp$/i.test(name)) return listKaldi(name, name, options);
  const text = asText(source, options);
  const [first] = numberedLines(text);
  const likeJson = /^[{[]/.test(first?.text ?? '') && !/\.[ct]sv$/i.test(name);
  if (likeJson || /json/i.test(files().path.extname(name))) return listJson(text, options);
  return isLjSpeech(text) ? listLjSpeech(text) : listCsv(text);
}

function manifestIn(folder: string): string | undefined {
  const names = files()
    .list(folder)
    .filter((name) => !name.startsWith('.'));
  const isFile = (name: string): boolean => isPlainFile(files().path.join(folder, name));
  const found = FOLDER_MANIFESTS.map((pattern) =>
    names.filter((name) => pattern.test(name) && isFile(name)),
  ).find((matches) => matches.length > 0);
  if (!found || found.length === 1) return found && files().path.join(folder, found[0]);
  const problem = `The folder holds several manifests: ${listSome(found)}.`;
  throw new SonorantError('bad-option', { where: folder, problem, remedy: 'Name one of them.' });
}

/** A metadata.csv may describe anything, such as the speakers. */
const listsFiles = ({ table }: Listing): boolean => findColumn(table, 'path') !== undefined;

/** Recognises what kind of corpus a path is, and lists it. */
export async function listCorpus(path: string, options: CorpusOptions): Promise<Listing> {
  if (files().stat(path)?.kind !== 'folder') return withFile(path, (source) => listFile(source, options));
  if (isStore(path)) {
    const remedy = 'Name the recordings or the manifest that it was made from.';
    throw new SonorantError('bad-option', { where: path, problem: 'This is a store, not a corpus.', remedy });
  }
  if (hasStoreMark(path)) throw notAStore(path);
  const manifest = manifestIn(path);
  if (manifest !== undefined) {
    const listing = await listCorpus(manifest, options);
    if (listing.kind === 'kaldi' || listsFiles(listing)) {
      if (listing.kind !== 'kaldi') note(options, `Reading ${manifest}.`);
      return { ...asOneSplit(listing, manifest), source: path };
    }
  }
  const names = await listFiles(path, options);
  const parts = [];
  // A pattern that matches folders says all that they mean.
  for (const name of options.pattern?.includes('/') ? [] : splitManifestsIn(names)) {
    const listing = await listCorpus(files().path.join(path, name), options);
    if (listsFiles(listing)) parts.push({ name, listing });
  }
  if (parts.length > 0) return joinSplits(path, parts, names, options);
  const shards = names.some(hasAudioName) ? [] : names.filter((name) => PARQUET_NAME.test(name));
  if (shards.length > 0) return listParquetFiles(path, path, shards, options);
  if (!options.pattern?.includes('/')) warnOfUnreadMetadata(path, names, options);
  return listFolder(path, names, options);
}
