import { checkInteger } from '../core/options.js';
import { tokenFrames } from '../data/tokens/token-frames.js';
import { wordPairAlignment, type WordPairs } from '../data/pairs/word-pairs.js';
import { frameDistances } from '../numeric/dtw.js';
import { plotAlignment } from './plot-alignment.js';

/** SVG of one pair's saved path, over the distances between its two tokens' own frames. */
export async function plotWordPair(pairs: WordPairs, pair: number): Promise<string> {
  checkInteger('The pair', pair, 0, pairs.length - 1);
  const { tokens, array, words, dtw } = pairs;
  const [a, b] = [pairs.first[pair], pairs.second[pair]];
  const distances = frameDistances(
    await tokenFrames(tokens, array, a),
    await tokenFrames(tokens, array, b),
    dtw,
  );
  const title = `Pair ${pair}, "${words.names[words.codes[a]]}": ${dtw.distance} distance`;
  return plotAlignment(distances, wordPairAlignment(pairs, pair), {
    title,
    names: [tokens.idAt(a), tokens.idAt(b)],
  });
}
