// Re-alignment on embeddings that another program computed.
import { rowRange } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { workOf, type WorkOptions } from '../../core/work/work.js';
import type { DtwOptions } from '../../numeric/dtw-input.js';
import { isStore } from '../../store/description.js';
import { importStore } from '../../store/exchange/import-store.js';
import { openStore } from '../../store/open-store.js';
import type { Store } from '../../store/store.js';
import { realignWordPairs, scratchBeside, type EmbedFrames } from '../pairs/realign-word-pairs.js';
import { openWordPairs, type WordPairs } from '../pairs/word-pairs.js';
import { holdsWordPairs, openTokens, saveTokenSource, tokensFor, type TokenChoice } from './token-source.js';

/** Looks each token up by its id. An embedding of the whole token loses its margins. */
function embeddingsIn(store: Store, where: string, margin: number): EmbedFrames {
  return (inputs, id) => {
    const index = store.indexOf(id);
    if (index < 0) {
      const remedy = 'Embed every token that the batches give with `pairedTokens`, under its id.';
      throw new SonorantError('mismatch', { where, problem: `There is no embedding of "${id}".`, remedy });
    }
    const frames = store.readFrames(index);
    return frames.rows === inputs.rows + 2 * margin ? rowRange(frames, margin, frames.rows - margin) : frames;
  };
}

/**
 * Aligns saved pairs again, into `out`. `source` is the pairs, or else their features, and the pairs are then at
 * `out`. `embeddings` is a store, or an archive that `importStore` reads.
 */
export async function realignSaved(
  source: string,
  embeddings: string,
  options: TokenChoice & DtwOptions & WorkOptions & { readonly out: string },
): Promise<WordPairs> {
  const { out, distance, band } = options;
  const work = workOf(options);
  const path = holdsWordPairs(source) ? source : out;
  const tokens = tokensFor(path, source, options);
  const pairs = await openWordPairs(path, await openTokens(tokens, work));
  const scratch = scratchBeside(out, 'imported');
  let store: Store | undefined;
  try {
    store = isStore(embeddings)
      ? openStore(embeddings)
      : (await importStore(embeddings, scratch, work)).store;
    const embed = embeddingsIn(store, embeddings, pairs.margin);
    const realigned = await realignWordPairs(pairs, embed, { out, distance, band, ...work });
    saveTokenSource(out, tokens);
    return realigned;
  } finally {
    store?.close();
    files().remove(scratch);
  }
}
