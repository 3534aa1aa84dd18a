import { toFrames, zeroMatrix, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { checkDimensions, checkFrames } from '../check-frames.js';
import { evaluateFrames, prepareGmm, type Gmm } from './gmm.js';

/**
 * speakers × utterances: the mean over an utterance's frames of log p(x | speaker) − log p(x | ubm), with every
 * component evaluated (Reynolds, Quatieri and Dunn, 2000). An utterance with no frames scores 0.
 */
export function gmmLikelihoodRatios(
  speakers: readonly Gmm[],
  ubm: Gmm,
  utterances: readonly Matrix<FloatArray>[],
): Matrix {
  for (const utterance of utterances) checkFrames(utterance, ubm.means.cols);
  const frames = utterances.map(toFrames);
  const meanLogLikelihoods = (gmm: Gmm): number[] => {
    checkDimensions(ubm.means.cols, gmm.means.cols);
    const prepared = prepareGmm(gmm);
    return frames.map((block) => evaluateFrames(prepared, block) / Math.max(block.rows, 1));
  };
  const background = meanLogLikelihoods(ubm);
  const ratios = zeroMatrix(speakers.length, frames.length);
  speakers.forEach((speaker, s) =>
    ratios.data.set(
      meanLogLikelihoods(speaker).map((value, u) => value - background[u]),
      s * frames.length,
    ),
  );
  return ratios;
}
