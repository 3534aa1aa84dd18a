// What an encoder makes of audio, and all that a scorer knows of it.
import { toFloat64, type FloatArray, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import type { BaumWelchStatistics } from '../../models/statistics/statistics.js';

export interface StatisticsEvidence {
  readonly kind: 'statistics';
  readonly statistics: BaumWelchStatistics;
  /** Each recording's speech frames, for a scorer that evaluates them. */
  readonly frames?: readonly Frames[];
}

export interface EmbeddingEvidence {
  readonly kind: 'embeddings';
  readonly vectors: Matrix<FloatArray>;
}

/** Some recordings, a row for each. */
export type Evidence = StatisticsEvidence | EmbeddingEvidence;

/** `evidence`, which must be of this kind. */
export function evidenceAs<Kind extends Evidence['kind']>(
  kind: Kind,
  evidence: Evidence,
): Extract<Evidence, { kind: Kind }> {
  if (evidence.kind === kind) return evidence as Extract<Evidence, { kind: Kind }>;
  throw new SonorantError('mismatch', {
    problem: `This model scores ${kind}, and was given ${evidence.kind}.`,
    remedy: 'Give it what it was trained on.',
  });
}

/** The rows of all the parts, in float64. */
export function stackRows(parts: readonly Matrix<FloatArray>[]): Matrix {
  if (parts.length === 1) return toFloat64(parts[0]);
  const { cols } = parts[0];
  const rows = parts.reduce((total, part) => total + part.rows, 0);
  const data = new Float64Array(rows * cols);
  parts.reduce((at, part) => (data.set(part.data, at), at + part.data.length), 0);
  return { rows, cols, data };
}

/** One or more lots of evidence of one kind, as one. Statistics must be centred. */
export function joinEvidence(parts: readonly Evidence[]): Evidence {
  if (parts[0].kind === 'embeddings')
    return {
      kind: 'embeddings',
      vectors: stackRows(parts.map((part) => evidenceAs('embeddings', part).vectors)),
    };
  const all = parts.map((part) => evidenceAs('statistics', part));
  const [zeroth, first] = (['zeroth', 'first'] as const).map((order) =>
    stackRows(all.map(({ statistics }) => statistics[order])),
  );
  const frames = all.every((part) => part.frames) ? all.flatMap((part) => part.frames ?? []) : undefined;
  return { kind: 'statistics', statistics: { zeroth, first, centred: true }, frames };
}
