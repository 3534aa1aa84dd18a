// The parts that each kind of model must have. Their values are checked where they are used.
import {
  expectList,
  expectMatrix,
  expectNumber,
  expectRecord,
  expectThat,
  expectVector,
} from '../core/arrays/structure.js';
import { refuseUnknown } from '../core/errors.js';
import type { VectorTransform } from './backend/transform.js';
import type { FullGmm } from './full-gmm/full-gmm.js';
import type { Gmm } from './gmm/gmm.js';
import type { IvectorExtractor } from './ivector/ivector.js';
import type { Isv, Jfa } from './jfa/jfa.js';
import type { KMeans } from './kmeans/kmeans.js';
import type { Plda, SubspacePlda } from './plda/plda.js';
import type { Ppca } from './ppca/ppca.js';

/** Every kind of model that training makes. */
export type BuiltInModel =
  KMeans | Gmm | FullGmm | IvectorExtractor | Isv | Jfa | VectorTransform | Plda | SubspacePlda | Ppca;

type Kind = BuiltInModel['kind'];
type Check<Model> = (model: Model, at: string) => void;

const checkMixture: Check<Gmm | FullGmm> = (model, at) => {
  expectMatrix(model.means, `${at}means`);
  const { rows, cols } = model.means;
  expectVector(model.weights, `${at}weights`, rows);
  if (model.kind === 'gmm') expectMatrix(model.variances, `${at}variances`, rows, cols);
  else expectMatrix(model.covariances, `${at}covariances`, rows, cols * cols);
};

const checkSessions: Check<Isv | Jfa> = (model, at) => {
  expectModel(model.ubm, `${at}ubm`, 'gmm');
  const { length } = model.ubm.means.data;
  expectMatrix(model.channelLoadings, `${at}channelLoadings`, length);
  expectVector(model.diagonal, `${at}diagonal`, length);
  if (model.kind === 'jfa') expectMatrix(model.speakerLoadings, `${at}speakerLoadings`, length);
};

const checkPlda: Check<Plda | SubspacePlda> = (model, at) => {
  if (model.transform !== undefined) expectModel(model.transform, `${at}transform`, 'transform');
  expectVector(model.mean, `${at}mean`);
  const { length } = model.mean;
  if (model.kind === 'plda') {
    for (const name of ['between', 'within'] as const) expectMatrix(model[name], at + name, length, length);
    return;
  }
  for (const name of ['speakerLoadings', 'channelLoadings'] as const)
    expectMatrix(model[name], at + name, length);
  expectVector(model.variances, `${at}variances`, length);
};

const CHECKS: { readonly [Name in Kind]: Check<Extract<BuiltInModel, { kind: Name }>> } = {
  kmeans: ({ centres }, at) => expectMatrix(centres, `${at}centres`),
  gmm: checkMixture,
  'full-gmm': checkMixture,
  isv: checkSessions,
  jfa: checkSessions,
  plda: checkPlda,
  'subspace-plda': checkPlda,
  ivector({ ubm, loadings, variances }, at) {
    expectModel(ubm, `${at}ubm`, 'gmm', 'full-gmm');
    expectMatrix(loadings, `${at}loadings`, ubm.means.data.length);
    if (variances !== undefined) expectMatrix(variances, `${at}variances`, ubm.means.rows, ubm.means.cols);
  },
  transform({ steps }, at) {
    expectList(steps, `${at}steps`);
    steps.forEach((step, i) => {
      expectRecord(step, `${at}steps.${i}`);
      if (step.type === 'length') return;
      if (step.type !== 'affine') refuseUnknown('step of the transform', step, 'type');
      expectVector(step.mean, `${at}steps.${i}.mean`);
      if (step.matrix !== undefined)
        expectMatrix(step.matrix, `${at}steps.${i}.matrix`, undefined, step.mean.length);
    });
  },
  ppca({ mean, loadings, noiseVariance }, at) {
    expectVector(mean, `${at}mean`);
    expectMatrix(loadings, `${at}loadings`, mean.length);
    expectNumber(noiseVariance, `${at}noiseVariance`);
  },
};

export const MODEL_KINDS = Object.keys(CHECKS) as readonly Kind[];

/** Refuses a model, or the part of one at `path`, unless it is a whole one of these kinds. */
export function expectModel(model: BuiltInModel, path: string, ...kinds: Kind[]): void {
  expectThat(kinds.includes(model?.kind), path, `a model of kind ${kinds.join(' or ')}`);
  (CHECKS[model.kind] as Check<BuiltInModel>)(model, path && `${path}.`);
}
