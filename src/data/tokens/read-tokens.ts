import { SonorantError } from '../../core/errors.js';
import { withTextFile, type TextOptions } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import { selectRows, textColumn, withColumn, type Table } from '../../core/text/table.js';
import { counted, listSome } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { alignRows } from '../../corpus/alignments/align-rows.js';
import { frameRange } from '../../corpus/alignments/frame-labels.js';
import { hasAlignmentName, readAlignments } from '../../corpus/alignments/read-alignments.js';
import type { SegmentCorpusOptions } from '../../corpus/alignments/segment-corpus.js';
import { lazily } from '../dataset/dataset.js';
import { atSpeed, tableOfOriginals, timingOf, type FrameRateOptions } from '../items/item-timing.js';
import type { Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { segmentItems } from '../steps/segments.js';
import { spanLocator, type LocatedSpan } from './locate-spans.js';
import { parseTokenFile, type TokenFile } from './token-file.js';

export interface ReadTokensOptions
  extends Pick<SegmentCorpusOptions, 'tier' | 'skipLabels'>, FrameRateOptions, TextOptions, WorkOptions {
  /** Leaves out tokens whose recording is not among the items, and items that have no alignment. */
  readonly skipMissing?: boolean;
  /** Ends each token a frame early, as the programs of ZeroSpeech 2021 and Libri-Light do. */
  readonly trimLastFrame?: boolean;
}

interface Listed {
  readonly kind: TokenFile['kind'] | 'alignment';
  /** Undefined where the recording is missing. */
  readonly spans: readonly (LocatedSpan | undefined)[];
  readonly labels: Table;
}

/** These describe a whole item, so they would be wrong for a token of it. */
const WHOLE_ONLY = /^(start|end|text|raw_text|duration)$/i;
/** In frames. Enough to take in a frame whose centre is exactly at the end, as ABXpy and fastabx do. */
const CLOSED_END = 1e-5;

async function listAligned(items: Items, path: string, options: ReadTokensOptions): Promise<Listed> {
  const { tier = 'words', skipMissing: skipUnaligned, onEvent } = options;
  const skipped = new Set(['', ...(options.skipLabels ?? [])]);
  const spans = alignRows(tableOfOriginals(items.table()), await readAlignments(path, options), {
    tier,
    skipUnaligned,
    onEvent,
  }).flatMap((intervals, row) =>
    atSpeed(intervals, items.speedAt?.(row, 0))
      .filter(({ label }) => !skipped.has(label))
      .map((interval) => ({ ...interval, row })),
  );
  const words = textColumn(
    'word',
    spans.map(({ label }) => label),
  );
  return { kind: 'alignment', spans, labels: { length: spans.length, columns: [words] } };
}

function listFromFile(items: Items, path: string, options: ReadTokensOptions): Listed {
  const file = withTextFile(path, options, parseTokenFile);
  const spans = file.spans.map(spanLocator(items.table(), path));
  const missing = file.spans.filter((_, i) => !spans[i]);
  if (missing.length > 0) {
    const names = listSome([...new Set(missing.map((span) => span.file))], 3);
    const problem = `The features lack the recordings of ${counted(missing.length, 'token')}: ${names}.`;
    if (!options.skipMissing || missing.length === spans.length) {
      const remedy = `Name them as the items are, such as "${items.idAt(0)}"${options.skipMissing ? '' : ', or pass `skipMissing`'}.`;
      throw new SonorantError('bad-data', { where: `${path}, line ${missing[0].line}`, problem, remedy });
    }
    warn(options, problem);
  }
  return { ...file, spans };
}

/** Segments with their own columns, over those of the items that they were cut from. */
export function labelledTokens(segments: Items, labels: Table): Items {
  const table = lazily(() => {
    const inherited = segments.table().columns.filter(({ name }) => !WHOLE_ONLY.test(name));
    return labels.columns
      .filter(({ name }) => name !== 'id')
      .reduce<Table>(withColumn, { length: segments.length, columns: inherited });
  });
  return withRecipe({ ...segments, table }, import.meta.url, labelledTokens, [segments, labels]);
}

/**
 * Cuts tokens out of whole recordings' features. `path` is a term-discovery class file or an ABX .item file in
 * ZeroSpeech's formats, or word alignments (tier `words` by default). A token has the frames whose centres it
 * holds, its recording's columns, and `word` or an .item file's own columns. Its id is `ID:START-END`, in frames.
 */
export async function readTokens(
  items: Items,
  path: string,
  options: ReadTokensOptions = {},
): Promise<Items> {
  const timing = timingOf(items, options, 'Cutting tokens');
  const isAlignment = hasAlignmentName(path) || files().stat(path)?.kind === 'folder';
  const { kind, spans, labels } = isAlignment
    ? await listAligned(items, path, options)
    : listFromFile(items, path, options);

  const [kept, sources, starts, ends] = [0, 1, 2, 3].map((): number[] => []);
  const seen = new Set<string>();
  const counts = { empty: 0, repeated: 0, cut: 0 };
  spans.forEach((span, index) => {
    if (!span) return;
    const frames = items.lengthAt(span.row);
    const beyond = (kind === 'item' ? CLOSED_END : 0) - (options.trimLastFrame ? 1 : 0);
    const until = span.end + beyond * timing.frameShift;
    const { start, end } = frameRange({ start: span.start, end: until }, timing, frames);
    const key = `${span.row} ${start} ${end}`;
    if (start >= end) counts.empty++;
    // An .item file's tokens all count, as they do in other ABX programs.
    else if (kind !== 'item' && seen.has(key)) counts.repeated++;
    else {
      if (kind !== 'item') seen.add(key);
      // The audio extends past the last frame's centre by about as much as it precedes the first frame's centre.
      const duration = (frames + 1) * timing.frameShift + 2 * (timing.firstCentre ?? 0);
      if (span.end > duration || span.start < -timing.frameShift) counts.cut++;
      kept.push(index);
      sources.push(span.row);
      starts.push(start);
      ends.push(end);
    }
  });
  const advice = 'Check that the times are in seconds, and the frame rate.';
  if (kept.length === 0)
    throw new SonorantError('bad-data', { where: path, problem: 'No token holds a frame.', remedy: advice });
  if (counts.empty > 0) warn(options, `Left out ${counted(counts.empty, 'token')} that no frame lies in.`);
  if (counts.repeated > 0)
    warn(options, `Left out ${counted(counts.repeated, 'token')} with the very frames of an earlier one.`);
  if (counts.cut > 0)
    warn(options, `Cut ${counted(counts.cut, 'token')} that overran the features. ${advice}`);
  const segments = {
    sources: Uint32Array.from(sources),
    starts: Uint32Array.from(starts),
    ends: Uint32Array.from(ends),
  };
  return labelledTokens(segmentItems(items, segments), selectRows(labels, kept));
}
