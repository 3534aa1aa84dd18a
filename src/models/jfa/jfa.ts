// A recording's means are the UBM's plus V y + D z, which belong to its speaker, plus U x, which does not.
// ISV is the case with no V, and relevance MAP the case with no U either.
import { SonorantError } from '../../core/errors.js';
import { zeroMatrix, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { reusableMatrix } from '../../core/arrays/reusable.js';
import { checkNumber } from '../../core/options.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { inPrecision } from '../../numeric/precision.js';
import { checkKind } from '../check-kind.js';
import { inferFactors } from '../factors/infer-factors.js';
import { addOffsets, checkLoadings, offsetsOf, precisionFor, prepareSubspace } from '../factors/subspace.js';
import type { ExactOption, Subspace, Sums } from '../factors/subspace.js';
import type { Gmm } from '../gmm/gmm.js';
import { identityOf, type Ubm, type UbmIdentity } from '../statistics/ubm.js';

/** Inter-session variability modelling (Vogt and Sridharan, 2008). */
export interface Isv {
  readonly kind: 'isv';
  readonly ubm: Gmm;
  /** U: (components · dimensions) × rank. */
  readonly channelLoadings: Matrix;
  /** The diagonal of D, components · dimensions long. */
  readonly diagonal: Float64Array;
}

/** Joint factor analysis (Kenny et al., 2008). */
export interface Jfa extends Omit<Isv, 'kind'> {
  readonly kind: 'jfa';
  /** V: (components · dimensions) × rank. */
  readonly speakerLoadings: Matrix;
}

export interface LoadedSubspace extends Subspace {
  readonly loadings: Matrix<FloatArray>;
}

export interface DiagonalTerm {
  readonly diagonal: Float64Array;
  /** Σ⁻¹. */
  readonly precisions: Float64Array;
}

/** An ISV or JFA model as plain data, to share between threads. */
export interface PreparedJfa extends DiagonalTerm {
  readonly kind: 'prepared-jfa';
  readonly ubm: UbmIdentity;
  readonly speaker: LoadedSubspace;
  readonly channel: LoadedSubspace;
}

export function checkDiagonalUbm(ubm: Ubm): UbmIdentity {
  const identity = identityOf(ubm);
  if (ubm.kind === 'gmm') return identity;
  throw new SonorantError('bad-option', {
    problem: 'ISV, JFA and linear scoring need a diagonal UBM.',
    remedy: 'Train one with trainGmm, or use this one for i-vectors.',
  });
}

export function checkDiagonal(diagonal: Float64Array, ubm: Gmm, where: string): void {
  const column = { rows: diagonal?.length, cols: 1, data: diagonal };
  checkLoadings(column, ubm.means, where);
}

/** The D that makes D z the offset of relevance MAP: sqrt(Σ / relevance). */
export function relevanceDiagonal(ubm: Gmm, relevance: number): Float64Array {
  checkNumber('relevance', relevance, 1e-6);
  return ubm.variances.data.map((variance) => Math.sqrt(variance / relevance));
}

export function diagonalTerm(diagonal: Float64Array, ubm: Gmm): DiagonalTerm {
  return { diagonal, precisions: ubm.variances.data.map((variance) => 1 / variance) };
}

/** Relevance MAP of the means, as an ISV model with no channel subspace, for `enrollOffsets` and `testVectors`. */
export function linearMapModel(ubm: Gmm, relevance = 16): Isv {
  checkDiagonalUbm(ubm);
  const channelLoadings = zeroMatrix(ubm.means.data.length, 0);
  return { kind: 'isv', ubm, channelLoadings, diagonal: relevanceDiagonal(ubm, relevance) };
}

export function loadSubspace(
  loadings: Matrix,
  ubm: Gmm,
  options: ExactOption,
  allocate?: Allocate,
): LoadedSubspace {
  const precision = precisionFor(loadings, options);
  return {
    loadings: inPrecision(loadings, precision),
    ...prepareSubspace(loadings, ubm, precision, allocate),
  };
}

const takeOffsets = reusableMatrix();

/** Each row of factors as an offset, in memory that the next call overwrites. */
export function passingOffsets(factors: Matrix, loadings: Matrix<FloatArray>): Matrix {
  return offsetsOf(factors, loadings, takeOffsets(factors.rows, loadings.rows));
}

/** Takes N·U x from each row, in place, with x estimated from that row. */
export function removeChannels(channel: LoadedSubspace, sums: Sums): void {
  if (channel.loadings.cols > 0)
    addOffsets(sums, passingOffsets(inferFactors(channel, sums).means, channel.loadings), -1);
}

export function prepareJfa(model: Isv | Jfa, allocate?: Allocate, options: ExactOption = {}): PreparedJfa {
  checkKind(model, 'isv', 'jfa');
  const { ubm, channelLoadings, diagonal } = model;
  const identity = checkDiagonalUbm(ubm);
  const speakerLoadings = model.kind === 'jfa' ? model.speakerLoadings : zeroMatrix(ubm.means.data.length, 0);
  checkLoadings(speakerLoadings, ubm.means, 'speakerLoadings');
  checkLoadings(channelLoadings, ubm.means, 'channelLoadings');
  checkDiagonal(diagonal, ubm, 'diagonal');
  return {
    kind: 'prepared-jfa',
    ubm: identity,
    speaker: loadSubspace(speakerLoadings, ubm, options, allocate),
    channel: loadSubspace(channelLoadings, ubm, options, allocate),
    ...diagonalTerm(diagonal, ubm),
  };
}

/** The precision of one element of z, given its component's count. */
export function diagonalPrecision({ diagonal, precisions }: DiagonalTerm, at: number, count: number): number {
  return 1 + count * diagonal[at] * diagonal[at] * precisions[at];
}

/** The posterior mean of each row's z, and D z. */
export function inferDiagonal(
  term: DiagonalTerm,
  { zeroth, first }: Sums,
): { means: Matrix; offsets: Matrix } {
  const { diagonal, precisions } = term;
  const dimensions = first.cols / zeroth.cols;
  const means = zeroMatrix(first.rows, first.cols);
  const offsets = zeroMatrix(first.rows, first.cols);
  for (let part = 0, cell = 0; part < zeroth.data.length; part++) {
    const count = zeroth.data[part];
    for (let d = 0, at = cell % first.cols; d < dimensions; d++, at++, cell++) {
      const mean = (diagonal[at] * precisions[at] * first.data[cell]) / diagonalPrecision(term, at, count);
      means.data[cell] = mean;
      offsets.data[cell] = diagonal[at] * mean;
    }
  }
  return { means, offsets };
}
