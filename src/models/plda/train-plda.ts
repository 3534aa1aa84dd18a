import type { EmResult } from '../../em/contract.js';
import { emOptionsOf, trainEm } from '../../em/train.js';
import { scaled, symmetrised } from '../../numeric/combine.js';
import { multiply } from '../../numeric/multiply.js';
import { checkVectors, checkWidth } from '../backend/transform.js';
import type { VectorSource } from '../backend/vector-source.js';
import {
  pldaData,
  pldaExpectation,
  pldaSums,
  preparePlda,
  type PldaDataOptions,
  type PldaSteps,
} from './plda-expectation.js';
import type { Plda } from './plda.js';

export interface PldaOptions extends PldaDataOptions {
  /** Covariances to go on from. By default those of the speakers' means and about them; Kaldi's are identities. */
  readonly start?: Pick<Plda, 'between' | 'within' | 'transform'>;
  /** The cap. 10 by default, as in Kaldi. */
  readonly iterations?: number;
}

/**
 * Two-covariance PLDA by EM, as Kaldi's `ivector-compute-plda` trains it, on vectors labelled by speaker.
 * The objective is the mean log-likelihood of a vector.
 *
 * @example
 * ```ts
 * import { loadModel, saveModel, trainPlda, type VectorTransform } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const transform = loadModel<VectorTransform>('lda.safetensors', 'transform');
 * const { model } = await trainPlda(openStore('ivectors'), { transform });
 * saveModel('plda.safetensors', model);
 * ```
 */
export async function trainPlda(source: VectorSource, options: PldaOptions = {}): Promise<EmResult<Plda>> {
  const { start, transform = start?.transform, iterations = 10 } = options;
  const data = await pldaData(source, { ...options, transform });
  if (start) {
    checkVectors(start.within, 'start.within');
    checkWidth(data.mean.length, start.within.cols);
  }
  const { between, within } = start ?? data;
  const steps: PldaSteps<Plda> = {
    ...pldaExpectation,
    prepare: (model) => preparePlda(model, data),
    update(model, sums) {
      const { loadings, prior, residual } = pldaSums(model, sums, data);
      const spread = multiply(multiply(loadings, prior), loadings, {
        transposeB: true,
        scale: 1 / data.speakers,
      });
      return { ...model, between: symmetrised(spread), within: scaled(residual, 1 / data.vectors) };
    },
  };
  return trainEm(
    steps,
    { kind: 'plda', ...(transform && { transform }), mean: data.mean, between, within },
    data,
    { ...emOptionsOf(options, 'PLDA'), iterations },
  );
}
