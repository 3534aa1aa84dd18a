import { SonorantError } from '../../core/errors.js';
import { checkFinite, checkShape, toFrames, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { files } from '../../core/platform.js';
import { counted } from '../../core/text/text.js';
import { reportProgress, type WorkOptions } from '../../core/work/work.js';
import { tokenFrames } from '../tokens/token-frames.js';
import { wordInput, type WordInput, type WordInputOptions } from './warp.js';
import { pairedPositions, provenanceOf, savedPairsAt, wordPairsIn, type WordPairs } from './word-pairs.js';
import { storeItems } from '../items/store-items.js';
import { dtwSettings, type DtwOptions } from '../../numeric/dtw-input.js';
import { storeAt } from '../../store/store-reference.js';
import { writeStore, type StoreItem } from '../../store/write-store.js';
import { storePaths } from './store-paths.js';

/** Maps one token's inputs (frames × inputs) to its embeddings: the same number of rows, of any one width. */
export type EmbedFrames = (
  inputs: Frames,
  id: string,
) => Matrix<ArrayLike<number>> | Promise<Matrix<ArrayLike<number>>>;

/** `distance` and `band` are by default those of the first alignment. */
export interface RealignOptions extends WordInputOptions, DtwOptions, WorkOptions {
  /** Where the new paths go. By default they replace the old ones, once they are complete. */
  readonly out?: string;
}

function checkEmbedding(
  embedding: Matrix<ArrayLike<number>>,
  rows: number,
  cols: number | undefined,
  where: string,
): Frames {
  checkShape({ ...embedding }, where);
  if (embedding.rows !== rows || embedding.cols !== (cols ?? embedding.cols) || embedding.cols === 0) {
    throw new SonorantError('bad-data', {
      where,
      problem: `It is ${embedding.rows} × ${embedding.cols}, for an input of ${counted(rows, 'frame')}${cols ? `, and earlier ones have ${counted(cols, 'column')}` : ''}.`,
      remedy: 'Return a row for each row of the input, always of one width.',
    });
  }
  const frames = toFrames(embedding);
  checkFinite(frames, where);
  return frames;
}

/** A hidden folder beside the pairs. */
export function scratchBeside(pairs: string, purpose: string): string {
  const { path } = files();
  const whole = path.resolve(pairs);
  return path.join(path.dirname(whole), `.${path.basename(whole)}.sonorant-${purpose}`);
}

async function* embedTokens(
  { tokens, array }: WordPairs,
  positions: Uint32Array,
  input: WordInput,
  embed: EmbedFrames,
  work: WorkOptions,
): AsyncGenerator<StoreItem> {
  let cols: number | undefined;
  for (const [done, token] of positions.entries()) {
    const id = tokens.idAt(token);
    const inputs = input.whole(await tokenFrames(tokens, array, token));
    const features = checkEmbedding(await embed(inputs, id), inputs.rows, cols, `the embedding of ${id}`);
    cols = features.cols;
    yield { id, arrays: { features } };
    reportProgress(work, 'Embedding tokens', done + 1, positions.length);
  }
}

/**
 * Aligns the same pairs again on a network's embeddings. `embed` runs on the calling thread, once for each
 * paired token, on its scaled and stacked frames between the margins; DTW then runs across threads. Batches
 * of the result hold the original features along the new paths.
 */
export async function realignWordPairs(
  pairs: WordPairs,
  embed: EmbedFrames,
  options: RealignOptions = {},
): Promise<WordPairs> {
  const { distance = pairs.dtw.distance, band = pairs.dtw.band, out = pairs.store.path } = options;
  const dtw = dtwSettings({ distance, band });
  const input = wordInput(pairs, options);
  const saved = storeAt(pairs.store);
  const provenance = { ...provenanceOf(saved), realignments: pairs.realignments + 1 };
  savedPairsAt(out);
  const positions = pairedPositions(pairs);
  const ranks = new Uint32Array(pairs.tokens.length);
  positions.forEach((token, rank) => (ranks[token] = rank));
  const [first, second] = [pairs.first, pairs.second].map((side) => side.map((token) => ranks[token]));

  // The embeddings wait on disk, where every thread and machine can read them.
  const scratch = scratchBeside(out, 'embeddings');
  const embeddings = await writeStore(scratch, embedTokens(pairs, positions, input, embed, options), {
    signal: options.signal,
  });
  try {
    const recipe = {
      frames: embeddings.fingerprint,
      array: 'features',
      dtw,
      margin: 0,
      offset: pairs.margin,
    };
    const plan = {
      stage: 'Re-aligning pairs',
      compared: storeItems(embeddings),
      first,
      second,
      recipe,
      table: saved.table,
      provenance,
    };
    return wordPairsIn(await storePaths(out, plan, options), pairs.tokens);
  } finally {
    embeddings.close();
    files().remove(scratch);
  }
}
