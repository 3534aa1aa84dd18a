import { SonorantError } from '../../core/errors.js';
import { rowOf, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { counted } from '../../core/text/text.js';
import { cholesky, inverseOf } from '../../numeric/cholesky.js';
import { addScaled, dot } from '../../numeric/vectors.js';
import { checkPrior, softplus } from '../rates/costs.js';
import { countTrials } from '../trials/trials.js';

/** Turns the scores of some systems into a natural-log likelihood ratio: bias + Σ weights[s] × score[s]. */
export interface Calibration {
  readonly weights: readonly number[];
  readonly bias: number;
}

export interface CalibrationOptions {
  /** Where to be most accurate: the weight given to target trials, whatever their number. Default 0.5. */
  readonly targetPrior?: number;
}

/** Of a Gaussian prior on each standardised weight. It keeps separable data finite, and barely moves the rest. */
const WEIGHT_DEVIATION = 10;
const MOST_STEPS = 100;
/** Newton's method stops when it expects to gain less than this. */
const CONVERGED = 1e-13;

interface Problem {
  /** A row for each trial: the standardised scores, then 1. */
  readonly inputs: Matrix;
  readonly isTarget: Uint8Array;
  /** Of an impostor trial, and of a target trial. */
  readonly trialWeights: readonly [number, number];
  readonly priorLogOdds: number;
  readonly ridge: number;
}

interface Fit {
  readonly parameters: Float64Array;
  readonly loss: number;
  readonly gradient: Float64Array;
  readonly hessian: Matrix;
}

function fitAt(
  parameters: Float64Array,
  { inputs, isTarget, trialWeights, priorLogOdds, ridge }: Problem,
): Fit {
  const { rows, cols: size, data } = inputs;
  const gradient = new Float64Array(size);
  const hessian = zeroMatrix(size, size);
  let loss = 0;
  for (let trial = 0, at = 0; trial < rows; trial++, at += size) {
    let logOdds = priorLogOdds;
    for (let i = 0; i < size; i++) logOdds += parameters[i] * data[at + i];
    const sign = isTarget[trial] ? -1 : 1;
    const weight = trialWeights[isTarget[trial] ? 1 : 0];
    const wrong = 1 / (1 + Math.exp(-sign * logOdds));
    loss += weight * softplus(sign * logOdds);
    for (let i = 0; i < size; i++) {
      gradient[i] += weight * sign * wrong * data[at + i];
      const curvature = weight * wrong * (1 - wrong) * data[at + i];
      for (let j = i; j < size; j++) hessian.data[i * size + j] += curvature * data[at + j];
    }
  }
  for (let i = 0; i < size - 1; i++) {
    loss += (ridge * parameters[i] ** 2) / 2;
    gradient[i] += ridge * parameters[i];
    hessian.data[i * size + i] += ridge;
  }
  return { parameters, loss, gradient, hessian };
}

/** Newton's method, halving any step that does not lower the loss. */
function minimise(problem: Problem): Float64Array {
  let fit = fitAt(new Float64Array(problem.inputs.cols), problem);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const { parameters, gradient, hessian, loss } = fit;
    const factors = cholesky(hessian);
    if (!factors) break;
    const inverse = inverseOf(factors);
    const step = gradient.map((_, i) => -dot(rowOf(inverse, i), gradient));
    const gain = -dot(step, gradient);
    for (let length = 1; fit.loss === loss && length * gain > CONVERGED; length /= 2) {
      const tried = fitAt(
        parameters.map((value, i) => value + length * step[i]),
        problem,
      );
      if (tried.loss < loss) fit = tried;
    }
    if (fit.loss === loss) break;
  }
  return fit.parameters;
}

function checkSystems(systems: readonly Float64Array[], wanted: number): void {
  if (systems.length === wanted && wanted > 0 && systems.every(({ length }) => length === systems[0].length))
    return;
  throw new SonorantError('bad-data', {
    problem: `There are scores of ${counted(systems.length, 'system')}, for [${systems.map(({ length }) => length).join(', ')}] trials.`,
    remedy: `Give ${counted(Math.max(wanted, 1), 'array')} of scores for the same trials.`,
  });
}

/**
 * Calibrates one system, or fuses several, by prior-weighted logistic regression (Brümmer et al., 2007). Each
 * system gives a score for every trial. Fit it on speakers whom those systems were not trained on.
 */
export function fitCalibration(
  systems: readonly Float64Array[],
  isTarget: Uint8Array,
  { targetPrior = 0.5 }: CalibrationOptions = {},
): Calibration {
  checkPrior(targetPrior);
  checkSystems(systems, systems.length);
  const [{ targets, impostors }] = systems.map((scores) => countTrials({ scores, isTarget }));
  const inputs = zeroMatrix(isTarget.length, systems.length + 1);
  inputs.data.fill(1);
  // Both kinds of trial count equally here, so that the ridge means the same whatever their numbers.
  const share = (trial: number): number => 0.5 / (isTarget[trial] ? targets : impostors);
  const standards = systems.map((scores, system) => {
    const mean =
      scores[0] + scores.reduce((sum, score, trial) => sum + share(trial) * (score - scores[0]), 0);
    const deviation =
      Math.sqrt(scores.reduce((sum, score, trial) => sum + share(trial) * (score - mean) ** 2, 0)) || 1;
    scores.forEach(
      (score, trial) => (inputs.data[trial * inputs.cols + system] = (score - mean) / deviation),
    );
    return { mean, deviation };
  });
  const effectiveTrials = 1 / (targetPrior ** 2 / targets + (1 - targetPrior) ** 2 / impostors);
  const parameters = minimise({
    inputs,
    isTarget,
    trialWeights: [(1 - targetPrior) / impostors, targetPrior / targets],
    priorLogOdds: Math.log(targetPrior / (1 - targetPrior)),
    ridge: 1 / (WEIGHT_DEVIATION ** 2 * effectiveTrials),
  });
  const weights = standards.map(({ deviation }, system) => parameters[system] / deviation);
  return {
    weights,
    bias:
      parameters[systems.length] -
      dot(
        weights,
        standards.map(({ mean }) => mean),
      ),
  };
}

/** The log-likelihood ratio of each trial, from the scores of the systems that were calibrated, in their order. */
export function applyCalibration(
  { weights, bias }: Calibration,
  systems: readonly Float64Array[],
): Float64Array {
  checkSystems(systems, weights.length);
  const ratios = new Float64Array(systems[0].length).fill(bias);
  systems.forEach((scores, system) => addScaled(ratios, scores, weights[system]));
  return ratios;
}
