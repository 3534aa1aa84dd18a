import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { files, withFile } from '../../core/platform.js';
import {
  asText,
  numberedLines,
  wholeText,
  type TextOptions,
  type TextSource,
} from '../../core/io/text-file.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { listFiles } from '../folders/list-files.js';
import { badManifest } from '../listing/listing.js';
import { withoutExtension } from '../listing/path-pattern.js';
import type { Alignment } from './alignment.js';
import { parseCtm } from './ctm.js';
import { parseHtkLabels, parseMlf } from './htk.js';
import { parseTextGrid } from './textgrid.js';

/** In a folder, only the first of these kinds that is present is read, since `.lab` files may be transcripts. */
const KINDS = [/\.textgrid(\.gz)?$/i, /\.ctm(\.gz)?$/i, /\.mlf(\.gz)?$/i, /\.(lab|rec)(\.gz)?$/i];

export function hasAlignmentName(path: string): boolean {
  return KINDS.some((kind) => kind.test(path));
}

/** The alignments in one file, whose format is told from its first line. */
export function parseAlignments(source: TextSource, name: string, work: WorkOptions = {}): Alignment[] {
  const [first] = numberedLines(source);
  if (!first)
    throw badManifest(source.name, 'The file is empty.', 'Align this recording again, or remove the file.');
  if (first.text.includes('ooTextFile') || KINDS[0].test(source.name)) {
    return [{ name, source: source.name, tiers: parseTextGrid(wholeText(source), source.name) }];
  }
  if (first.text === '#!MLF!#') return parseMlf(source, work);
  const likeCtm = /^(;;|\S+\s+\S+\s+[\d.]+\s+[\d.]+\s+\S)/.test(first.text);
  if (KINDS[1].test(source.name) || (likeCtm && !hasAlignmentName(source.name)))
    return parseCtm(source, work);
  return [{ name, source: source.name, tiers: parseHtkLabels(source, work) }];
}

/** Reads a TextGrid (long or short), CTM, HTK label or MLF file, or every such file below a folder. */
export async function readAlignments(
  path: string,
  options: WorkOptions & TextOptions = {},
): Promise<Alignment[]> {
  let doubtful = 0;
  const decoding: TextOptions = {
    encoding: options.encoding,
    // An aligner saves thousands of files alike, so only the first is warned of by name.
    onEvent: (event) => doubtful++ === 0 && options.onEvent?.(event),
  };
  const readFile = (file: string, name: string): Alignment[] =>
    withFile(file, (source) =>
      parseAlignments(asText(source, decoding), withoutExtension(name.replace(/\.gz$/i, '')), options),
    );
  if (files().stat(path)?.kind !== 'folder') return readFile(path, files().path.basename(path));
  const names = await listFiles(path, options);
  const kind = KINDS.find((pattern) => names.some((name) => pattern.test(name)));
  if (!kind) {
    const problem = 'The folder holds no .TextGrid, .ctm, .mlf or .lab files.';
    throw new SonorantError('bad-data', { where: path, problem, remedy: "Name the aligner's output." });
  }
  const found: Alignment[][] = [];
  for (const name of names.filter((candidate) => kind.test(candidate))) {
    await yieldToEvents();
    throwIfCancelled(options.signal);
    found.push(readFile(files().path.join(path, name), name));
  }
  if (doubtful > 1) warn(options, `${path}: ${counted(doubtful, 'file')} in all were read as Windows-1252.`);
  return found.flat();
}
